activity:
  title: Aktivität
  lead: Wer wann was geändert hat. Öffne eine Änderung, um sie zu lesen oder rückgängig zu machen.
  all: Gesamte Aktivität
  of: Verlauf von {name}
  chart: ["{n} Änderung in den letzten {days} Tagen", "{n} Änderungen in den letzten {days} Tagen"]
  others: ["und {n} weitere", "und {n} weitere"]
  undo: Rücknahme
  older: Ältere Änderungen
  empty: Keine Änderungen
  empty_text: Was du, ein Assistent oder ein anderes Programm ändert, erscheint hier und lässt sich rückgängig machen.
  forget: Verlauf vergessen
  forget_sure: Alle früheren Fassungen von „{name}“ werden endgültig gelöscht, und die Änderungen lassen sich nicht mehr rückgängig machen. Die Datei selbst bleibt. Fortfahren?
  damaged: Der Verlauf ist beschädigt
  damaged_text: Deine Dateien sind unversehrt und lesbar, aber vorerst lässt sich nichts ändern. Stelle Everkeep aus einem Backup wieder her, oder beginne einen neuen Verlauf.
  reset: Neuen Verlauf beginnen
  reset_sure: Frühere Änderungen lassen sich dann nicht mehr rückgängig machen. Der beschädigte Verlauf wird beiseitegelegt, nicht gelöscht. Fortfahren?
deed:
  created: "{name} erstellt"
  edited: "{name} bearbeitet"
  moved: "{name} verschoben"
  discarded: "{name} weggeworfen"
  restored: "{name} wiederhergestellt"
  removed: "{name} gelöscht"
  made_folder: Ordner {name} erstellt
  rules: Regeln für {name} geändert
plan:
  created: "{name} zurückholen"
  edited: Frühere Fassung von {name} zurückholen
  moved: "{name} zurückverschieben"
  discarded: "{name} in den Papierkorb legen"
  restored: "{name} aus dem Papierkorb holen"
  removed: "{name} löschen"
  made_folder: Ordner {name} wieder anlegen
  rules: Frühere Regeln für {name} zurückholen
change:
  title: Änderung {number}
  undo: Rückgängig
  open: Öffnen
  line: Ab Zeile {n}
  cut: Die Änderung ist länger, als sich hier zeigen lässt.
  no_diff: Kein Vergleich. Die Datei ist kein Text, ist zu groß, oder der Verlauf hat nicht beide Fassungen.
restore:
  undo: Diese Änderung rückgängig machen?
  checkpoint: Zu „{name}“ zurückkehren?
  losses: ["{n} Datei wurde seitdem geändert", "{n} Dateien wurden seitdem geändert"]
  losses_text: Beim Zurückgehen verschwinden auch diese späteren Änderungen. Auch das lässt sich rückgängig machen.
  later: Spätere Änderungen an {name}
  left: Manches lässt sich nicht zurückholen
  plan: Was passieren wird
  anyway: Trotzdem rückgängig machen
  nothing: Nichts zu tun
checkpoints:
  title: Sicherungspunkte
  lead: Ein Sicherungspunkt merkt sich, wie ein Ordner jetzt ist, damit du nach großem Aufräumen dorthin zurück kannst.
  new: Neuer Sicherungspunkt
  example: Vor dem Aufräumen
  remove_sure: Du kannst dann nicht mehr zu „{name}“ zurückkehren. Deine Dateien bleiben, wie sie sind. Entfernen?
