files:
  title: Dateien
  policy: "Für Assistenten:"
  new_folder: Neuer Ordner
  folder_name: Name des neuen Ordners
  create: Erstellen
  export: Als ZIP herunterladen
  empty: Hier ist noch nichts
  empty_text: Ziehe Dateien oder Ordner auf diese Seite. Assistenten finden dann, was darin steht, auch in PDFs, Office-Dateien und Scans.
  left_out: ["Im ZIP fehlt {n} Datei: {reasons}", "Im ZIP fehlen {n} Dateien: {reasons}"]
upload:
  title: Uploads
  pick: Hochladen
  hint: Du kannst auch Dateien oder ganze Ordner auf diese Seite ziehen.
  waiting: Wartet…
  done: Hochgeladen
  taken: Eine Datei mit diesem Namen ist schon da.
  keep: Beide behalten
  replace: Ersetzen
  skip: Überspringen
  skipped: Übersprungen
file:
  download: Herunterladen
  history: Verlauf
  discard: In den Papierkorb
  page: Seite {n}
  part: Teil {part} von {n}
  ocr: Aus einem Scan erkannt
  no_text: Hier steht kein Text.
  scanned: Diese Seite ist ein Scan. Ihr Text wurde noch nicht erkannt.
  no_preview: Diese Datei lässt sich hier nicht zeigen
  pending: Everkeep liest dieses Dokument
  omissions: Ein Teil dieser Datei war nicht lesbar
