feeds:
  title: Feeds und Webhooks
  lead: Neue Artikel aus RSS- und Atom-Feeds werden zu Notizen in deinem Tresor.
  add: Feed hinzufügen
  url: Adresse des Feeds
  name: Name (optional)
  every: Abstand der Abrufe
  minutes: ["{n} Minute", "{n} Minuten"]
  hours: ["{n} Stunde", "{n} Stunden"]
  folder_help: Bleibt das leer, landen die Notizen in einem Ordner unter „feeds“.
  tags: Tags für die Notizen
  tags_help: Trenne sie mit Kommas.
  follow: Folgen
  checked: ["Abgerufen: {when} · {n} neue Notiz", "Abgerufen: {when} · {n} neue Notizen"]
  unchecked: Noch nicht abgerufen
  fetch: Jetzt abrufen
  remove_sure: „{name}“ nicht mehr folgen? Die Notizen bleiben.
  none: Du folgst noch keinem Feed.

webhooks:
  title: Webhooks
  lead: Melde einem anderen Programm, wenn sich Dateien ändern. Es erfährt ihre Namen.
  add: Webhook hinzufügen
  url: Adresse, die aufgerufen wird
  url_help: Eine Adresse im Heimnetz muss in der Option web_private_hosts stehen.
  when: Aufrufen bei diesen Änderungen
  created: Erstellt
  updated: Bearbeitet
  moved: Verschoben
  deleted: Gelöscht
  tags: Nur für Notizen mit diesen Tags
  tried: "Letzter Aufruf: {when}"
  untried: Noch nicht aufgerufen
  paused: Er ruht, bis ein Test gelingt.
  retry: "Nächster Versuch: {when}."
  test: Test senden
  rotate: Neuer Schlüssel
  rotate_sure: Der alte Schlüssel gilt noch einen Tag. Einen neuen erstellen?
  remove_sure: Den Webhook „{name}“ entfernen?
  none: Es gibt noch keinen Webhook.
  secret: Der Schlüssel von {name}
  secret_text: Damit prüft der Empfänger nach dem Verfahren „Standard Webhooks“, dass eine Nachricht von Everkeep stammt. Kopiere ihn jetzt. Er wird nur einmal gezeigt.
