search:
  title: Suche
  go: Suchen
  everywhere: Alle Dateien durchsuchen
  here: Diesen Ordner durchsuchen
  searched: ["{n} Datei durchsucht.", "{n} Dateien durchsucht."]
  pending: ["{n} Datei wird noch gelesen.", "{n} Dateien werden noch gelesen."]
  unreadable: ["{n} Datei ist nicht lesbar.", "{n} Dateien sind nicht lesbar."]
  why: Zum Status
  named: Passende Namen
  nothing: Nichts gefunden
  nothing_text: Versuche andere oder weniger Wörter. Papierkorb und versteckte Ordner werden nicht durchsucht.
