trash:
  title: Papierkorb
  lead: Weggeworfene Dateien aus allen Ordnern. Wiederherstellen legt eine Datei an ihren alten Platz.
  restore: Wiederherstellen
  left: ["Noch {n} Tag", "Noch {n} Tage"]
  due: Wird heute gelöscht
  kept: Bleibt
  empty: Der Papierkorb ist leer
  empty_text: Dateien, die du oder deine Assistenten wegwerfen, warten hier.
  off: Wegwerfen geht nur, wo ein Papierkorb eingeschaltet ist. Das kannst du in den Tresor-Regeln tun.
