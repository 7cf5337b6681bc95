start:
  title: Heute
  concerns: Braucht dich
  changes: Von Assistenten geändert
  no_changes: Bisher nichts
  no_changes_text: Was ein Assistent schreibt, verschiebt oder verwirft, steht hier, und du kannst es rückgängig machen.
concern:
  locked: ["{n} Ordner ist durch beschädigte Regeln gesperrt", "{n} Ordner sind durch beschädigte Regeln gesperrt"]
  client: „{name}“ kommt nicht in seinen Ordner
  feed: Der Feed „{name}“ schlägt fehl
  webhook: Der Webhook „{name}“ schlägt fehl
  mailbox: Das Postfach „{name}“ schlägt fehl
  lost_folder: „{name}“ kann seinen Ordner nicht nutzen
  ocr: Scans warten, und der Texterkennung fehlt etwas
  unreadable: ["{n} Datei ist unlesbar und fehlt in der Suche", "{n} Dateien sind unlesbar und fehlen in der Suche"]
  unread:
    history: Der Verlauf lässt sich nicht lesen
    rules: Die Regeln der Ordner lassen sich nicht lesen
    clients: Die Liste der Assistenten lässt sich nicht lesen
    feeds: Die Liste der Feeds lässt sich nicht lesen
    webhooks: Die Liste der Webhooks lässt sich nicht lesen
    mailboxes: Die Liste der Postfächer lässt sich nicht lesen
steps:
  title: Erste Schritte
  hide: Ausblenden
  taken: Erledigt
  introduce:
    title: Sag, wer du bist
    text: Jeder neue Chat liest zuerst AGENTS.md. Trage deinen Namen und deinen Haushalt ein, und welche Antworten du magst.
    go: Über dich schreiben
  connect:
    title: Verbinde einen Assistenten
    text: In drei kurzen Schritten bekommt Claude, ChatGPT oder ein anderer Assistent ein Gedächtnis in diesem Tresor.
    go: Assistenten verbinden
  papers:
    title: Füge deine Unterlagen hinzu
    text: Rechnungen, Verträge, Briefe und Notizen. Auch Scans werden gelesen, und ihre Fristen erscheinen hier.
    go: Unterlagen hinzufügen
agenda:
  title: Fällig und demnächst
  until: bis {day}
  overdue: Überfällig
  tick: Als erledigt markieren
  birthday: Geburtstag
  anniversary: Jahrestag
  assumed: Tag und Monat könnten vertauscht sein
  may_be_copy: vielleicht eine Kopie
  more_overdue: ["{n} weiterer Eintrag ist überfällig", "{n} weitere Einträge sind überfällig"]
  more_coming: ["{n} weiterer Eintrag steht an", "{n} weitere Einträge stehen an"]
  left_out: ["{n} weiterer Eintrag fehlt hier. Ein Assistent nennt dir alle.", "{n} weitere Einträge fehlen hier. Ein Assistent nennt dir alle."]
  unread: ["{n} Datei ist noch nicht gelesen und kann Weiteres enthalten.", "{n} Dateien sind noch nicht gelesen und können Weiteres enthalten."]
  empty: Nichts ist fällig
  empty_text: "Hier erscheinen Rechnungen, Kalenderdateien und Geburtstage, dazu Aufgaben aus deinen Notizen wie „- [ ] Klempner anrufen bis 31.01.2030“."
