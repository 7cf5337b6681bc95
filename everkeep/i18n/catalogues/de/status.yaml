status:
  title: Status
  backup: Ist dein Tresor in deinem Backup?
  backup_text: Das Backup von Home Assistant enthält deine Dateien nur, wenn der Ordner „{folder}“ angehakt ist, und nie die auf einem Netzlaufwerk. Das Backup des Add-ons enthält nur den Verlauf und die Verbindungen.
  backup_own: Deine Dateien liegen in {vault}. Verlauf und Verbindungen liegen in {state}. Sichere beides.
  search: Suche
  current: Aktuell
  indexed: ["{n} Datei ist erfasst.", "{n} Dateien sind erfasst."]
  reading: "Deine Dateien werden gelesen: {done} von {n}."
  ocr: ["{n} Scan wartet auf die Texterkennung.", "{n} Scans warten auf die Texterkennung."]
  ocr_fallback: Scans werden mit Tesseract gelesen, das weniger genau ist
  ocr_problem: Die Texterkennung kann nicht laufen
  disk: Speicherplatz
  files: Deine Dateien
  history: Verlauf
  cache: Suchindex
  free: "{free} von {total} frei auf dem Laufwerk des Tresors"
  version: Version
  folder: Tresor
  history_limit: ["{n} Tag, bis zu {size}", "{n} Tage, bis zu {size}"]
  languages: Sprachen der Scans
  sign_out: Überall abmelden
  problems: ["{n} Datei war nicht vollständig lesbar", "{n} Dateien waren nicht vollständig lesbar"]
  binary: ["{n} Datei ist nur über ihren Namen zu finden", "{n} Dateien sind nur über ihren Namen zu finden"]
  no_reader: Format nicht lesbar
  unreadable: Nicht lesbar
  partly: Teils gelesen
