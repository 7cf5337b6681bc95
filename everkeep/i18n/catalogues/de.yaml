# Translated from en.yaml by a language model, and not reviewed by a native speaker.
skip: Zum Inhalt springen
save: Speichern
cancel: Abbrechen
remove: Entfernen
folder: Ordner
copy: Kopieren
copied: Kopiert
previous: Zurück
next: Weiter
range: "{first}–{last} von {n}"
more_options: Weitere Optionen
restarting: Everkeep startet neu
moment: Das dauert einen Moment. Die Seite geht von selbst weiter.
vault: Gesamter Tresor
format:
  thousands: "."
  decimal: ","
  today: Heute
  yesterday: Gestern
  date: "{day}. {month} {year}"
  months: Jan. Feb. März Apr. Mai Juni Juli Aug. Sept. Okt. Nov. Dez.
unit: {b: B, kb: KB, mb: MB, gb: GB, tb: TB}
nav:
  label: Seiten
  crumbs: Du bist hier
  policies: Regeln
  connect: Verbinden
  files: Dateien
  activity: Aktivität
  trash: Papierkorb
  feeds: Feeds
  status: Status
actor:
  owner: Du
  outside: Ein anderes Programm
  main: Haupt-Token
  stdio: Ein Programm auf diesem Rechner
  ha-integration: Home-Assistant-Automationen
  ha-assist: Home Assistant Assist

policies:
  title: Tresor-Regeln
  lead: Was Assistenten in jedem Ordner dürfen. Unterordner folgen dem Ordner darüber.
  find: Ordner finden
  found: ["{n} Ordner gefunden", "{n} Ordner gefunden"]
  narrow: Das sind die ersten {n}. Gib mehr vom Namen ein.
  all: Alle Ordner zeigen
  broken: ["{n} Ordner ist wegen beschädigter Regeln gesperrt", "{n} Ordner sind wegen beschädigter Regeln gesperrt"]
  broken_text: Assistenten können dort noch lesen, aber nichts ändern. Öffne einen Ordner, um seine Regeln zu reparieren.
  welcome: Noch kein Assistent verbunden
  welcome_text: In drei kurzen Schritten bekommt Claude, ChatGPT oder ein anderer Assistent ein Gedächtnis in diesem Tresor.
  empty: Noch keine Ordner
  empty_text: Ordner, die du oder deine Assistenten anlegen, erscheinen hier. Jeder kann eigene Regeln haben.
  legend: Was die Regeln bedeuten
  root: Der Tresor ist der Ordner {folder}.
mode:
  readonly:
    name: Nur lesen
    help: Assistenten können lesen und suchen, aber nichts ändern.
  never:
    name: Nur hinzufügen
    help: Assistenten können neue Dateien anlegen, aber keine ändern, verschieben oder wegwerfen.
  rev:
    name: Umsichtig ändern
    help: Assistenten können eine Datei erst ändern, wenn sie ihre neueste Fassung gelesen haben. Passt für die meisten Notizen.
  free:
    name: Frei ändern
    help: Assistenten können Dateien ändern und ersetzen, ohne sie vorher zu lesen.
  broken:
    name: Gesperrt
policy:
  unset: Keine Regeln festgelegt
  own: Eigene Regeln
  inherited: Folgt {folder}
  from_vault: Folgt dem Tresor
  purged: ["Papierkorb leert sich nach {n} Tag", "Papierkorb leert sich nach {n} Tagen"]
  kept: Mit Papierkorb
  no_trash: Ohne Papierkorb
  below: ["{n} Unterordner hat eigene Regeln", "{n} Unterordner haben eigene Regeln"]
  inside: Ordner in {folder}
  more: ["{n} weiterer Ordner", "{n} weitere Ordner"]
  files: Dateien zeigen
  connect: Assistenten mit diesem Ordner verbinden
  locked: Dieser Ordner ist gesperrt, weil die Regeln eines Ordners darüber beschädigt sind
  repair_above: Regeln von {folder} reparieren
  broken: Die Regeln dieses Ordners sind beschädigt
  broken_text: Bis sie repariert sind, können Assistenten hier nichts ändern. Wähle die Regeln unten neu.
  question: Was dürfen Assistenten hier?
  trash: Weggeworfene Dateien im Papierkorb aufheben
  trash_help: Von dort kannst du sie wiederherstellen. Ohne Papierkorb können Assistenten nichts wegwerfen.
  purge: Papierkorb automatisch leeren
  purge_help: Jede Datei wird endgültig gelöscht, sobald ihre Tage um sind.
  days: Frist in Tagen
  trash_name: Name des Papierkorb-Ordners
  repair: Speichern und reparieren
  inherit: Dem Ordner darüber folgen
  clear: Regeln entfernen
  clear_sure: Ohne Regeln können Assistenten überall frei ändern, wo ein Ordner keine eigenen hat. Entfernen?
  subfolders: Unterordner
away:
  title: Dateien fehlen. Ist ihr Laufwerk angeschlossen?
  text: Der Ordner {folder} fehlt oder ist leer.
  advice: Everkeep ändert und vergisst dort nichts, bis die Dateien zurück sind. Hast du ihn selbst geleert, bestätige das.
  again: Erneut prüfen
  confirm: Er soll leer sein
  sure: Everkeep betrachtet die früheren Dateien dann als gelöscht und schreibt dort wieder. Fortfahren?
  moved: Hast du den Tresor verschoben, trage den neuen Pfad in der Konfiguration des Add-ons als vault_path ein.
moved:
  title: Ist dieser Tresor von {folder} hierher umgezogen?
  text: Jener Ordner fehlt oder ist leer, aber Everkeep hat noch seinen Verlauf, seine Sicherungspunkte, Feeds und Verbindungen. Sie können mit umziehen.
  adopt: Übernehmen
  sure: Was Everkeep von {folder} hat, ersetzt den jetzigen Verlauf und die Verbindungen dieses Tresors. Deine Dateien bleiben, wie sie sind. Everkeep startet neu. Fortfahren?

connect:
  title: Verbinden
  lead: Jeder Assistent bekommt einen eigenen Zugang, den du jederzeit einschränken oder beenden kannst.
  new: Assistenten verbinden
  named: "{name} verbinden"
  which: Welchen Assistenten nutzt du?
  other: Ein anderes Programm
  clients: Wer Zugang hat
  create: Adresse erstellen
  by_sign_in: Weiter mit Anmeldung
  by_secret: Stattdessen geheime Adresse nutzen
steps: {choose: Auswählen, allow: Zugriff, paste: Einfügen}
assistant:
  claude:
    about: Im Browser und in den Claude-Apps
    open: Öffne in claude.ai Einstellungen → Konnektoren und füge einen benutzerdefinierten Konnektor hinzu.
    paste: Nenne ihn Everkeep, füge diese Adresse ein und lass die anderen Felder leer.
    finish: Drücke „Hinzufügen“ und beginne einen neuen Chat.
  chatgpt:
    about: Im Browser und in den ChatGPT-Apps
    open: Schalte in den App-Einstellungen von ChatGPT den Entwicklermodus ein und erstelle eine App.
    paste: Nenne sie Everkeep und füge diese Adresse ein. Wähle „OAuth“, wenn unten ein Code steht, sonst „Keine Authentifizierung“.
    finish: Drücke „Erstellen“ und beginne einen neuen Chat.
  code:
    about: Im Terminal auf deinem Computer
    open: Öffne ein Terminal auf dem Computer mit Claude Code.
    paste: Führe diesen Befehl aus.
    finish: Starte Claude Code neu.
  desktop:
    about: Im Heimnetz, mit Node.js
    open: Öffne in Claude Desktop Einstellungen → Entwickler → Konfiguration bearbeiten. Dafür braucht der Computer Node.js.
    paste: Trage dies in claude_desktop_config.json ein, neben schon vorhandene Server.
    finish: Beende Claude Desktop und starte es wieder.
  cursor:
    about: Der Editor auf deinem Computer
    open: Öffne in den Einstellungen von Cursor den Bereich MCP und füge einen Server hinzu.
    paste: Trage dies in mcp.json ein, neben schon vorhandene Server.
    finish: Speichere die Datei.
  other:
    about: Alles, was MCP spricht
    open: Füge im Programm einen MCP-Server vom Typ „Streamable HTTP“ hinzu.
    paste: Füge diese Adresse ein.
    finish: Speichere, und starte das Programm neu, wenn es darum bittet.
rights:
  name: Name
  name_help: Unter diesem Namen erscheinen seine Änderungen in der Aktivität.
  folder: Ordner, den er sehen darf
  access: Zugriff
  write: Lesen und schreiben
  write_help: Er kann auch Notizen speichern und ändern, soweit die Tresor-Regeln es erlauben.
  read: Nur lesen
  read_help: Er kann lesen und suchen, aber nichts ändern.
  profile: Werkzeuge
profile:
  full: Alle Werkzeuge
  files: Nur Datei-Werkzeuge
  memory: Wenige Werkzeuge, für kleine Modelle
  chatgpt: Alle Werkzeuge und ChatGPTs Deep Research
paste:
  once: Kopiere die Adresse jetzt. Sie wird nur einmal gezeigt
  once_text: Die Adresse wirkt wie ein Passwort. Geht sie verloren, erstelle unter „Verbinden“ eine neue.
  address: Adresse
  code: ["Verbinde. Sobald sich eine Seite von Everkeep öffnet, gib dort diesen Code ein. Er gilt {n} Minute.", "Verbinde. Sobald sich eine Seite von Everkeep öffnet, gib dort diesen Code ein. Er gilt {n} Minuten."]
  code_name: Code
  waiting: Warten auf die erste Anfrage…
  connected: "{name} ist verbunden"
  try: "Probier es aus: Frag deinen Assistenten, was in deinem Everkeep-Tresor liegt."
  done: Fertig
  others: Derselbe Zugang in anderen Programmen
  all: Alle Adressen und der Header
  header: Ein Programm, das Header senden kann, darf auch die einfache Adresse auf /mcp zusammen hiermit nutzen.
remote:
  title: "{name} erreicht deinen Tresor noch nicht"
  text: "{name} greift aus dem Internet zu und braucht daher eine öffentliche HTTPS-Adresse."
  nabu: "Mit Home Assistant Cloud (Nabu Casa):"
  install: Installiere und starte das Add-on „Everkeep integration installer“.
  restart: Starte Home Assistant neu.
  add: Füge unter Einstellungen → Geräte & Dienste das entdeckte Everkeep hinzu.
  remote: Schalte unter Einstellungen → Home Assistant Cloud den Fernzugriff ein.
  tunnel: Mit einem Tunnel, etwa von Cloudflare oder Tailscale, trägst du dessen Adresse in die Option public_url ein.
obstacle:
  private: Sie ist nur zu Hause bekannt.
  plain: Sie nutzt kein HTTPS.
  port: Ihr Port ist nicht 443.
oauth:
  title: Schalte zuerst die Anmeldung ein
  text: Über die Adresse von Home Assistant selbst, wie bei Nabu Casa, scheitern geheime Adressen oft. Die Anmeldung (OAuth) ist dafür gemacht, und ohne deine Zustimmung kommt niemand herein. Everkeep startet kurz neu.
  switch: Anmeldung einschalten
consent:
  title: "{name} verbinden?"
  asks: Dieses Programm bittet um Zugriff auf deine Notizen und Dokumente. Den Zugriff erhält
  local: ein Programm auf diesem Gerät
  caution: Fahre nur fort, wenn du das gerade selbst gestartet hast.
  approve_title: In Everkeep freigeben
  approve: 'Öffne Everkeep in Home Assistant, gehe zu „Verbinden“ und gib die Anfrage mit dieser Nummer frei:'
  waiting: Warten auf deine Freigabe
  proceed: Weiter
  code_title: Oder einen Code eingeben
  code: Erzeuge ihn auf der Seite „Verbinden“ oder im Terminal mit
  wrong: Dieser Code ist falsch, verbraucht oder abgelaufen. Prüfe ihn oder erzeuge einen neuen.
  connect: Verbinden
  cancel: Abbrechen
  expired_title: Diese Anmeldung ist abgelaufen
  expired: Kehre zu deinem Assistenten zurück und verbinde Everkeep noch einmal.
  invalid_title: Diese Anmeldung ist ungültig
  invalid: Everkeep kennt dieses Programm oder seine Rücksprungadresse nicht. Entferne Everkeep aus deinem Assistenten und füge es neu hinzu.
  done_title: Verbunden
  done: Die Anmeldung ist abgeschlossen. Du kannst diese Seite schließen.
address:
  title: Adressen dieses Tresors
  public: Öffentlich
  limited: Nicht für die Cloud
  cloud: Eignet sich auch für claude.ai und ChatGPT.
  no_cloud: claude.ai erreicht diese Adresse nicht.
  none: Assistenten erreichen Everkeep noch nicht. Öffne den Port unter „Netzwerk“ in der Konfiguration des Add-ons, oder setze dort public_url.
request:
  waiting: Wartet auf deine Zustimmung
  review: Prüfen
  title: „{name}“ hereinlassen?
  compare: Stimme nur zu, wenn du die Anmeldung gerade selbst gestartet hast und die Anmeldeseite dieselbe Zahl zeigt. Jeder kann unter jedem Namen anfragen.
  route: Angefragt von {visitor}. Der Zugang geht an {destination}.
  approve: Zustimmen
  deny: Ablehnen
client:
  seen: "Zuletzt gesehen: {when}"
  unseen: Noch nicht gesehen
  main: Erreicht den gesamten Tresor
  banned: Du hast den Zugang entzogen
  readmit: Wieder zulassen
  by_sign_in: Mit OAuth angemeldet
  by_secret: Nutzt eine geheime Adresse
  managed: Von Home Assistant eingerichtet
  rotate: Neue Adresse
  rotate_sure: Die alte Adresse gilt ab sofort nicht mehr. Eine neue erstellen?
  revoke: Zugang entziehen
  revoke_sure: "{name} verliert sofort den Zugang. Deine Dateien bleiben, wie sie sind. Entziehen?"
  calls: Letzte Anfragen
  changes: Seine Änderungen zeigen
  no_calls: Er hat noch kein Werkzeug benutzt.
call: {ok: Erledigt, error: Gescheitert, refused: Abgelehnt}
refusals:
  title: Abgelehnte Anfragen
  none: Keine seit dem Start von Everkeep. Kann sich ein Assistent nicht verbinden, kommen seine Anfragen hier nicht an.
  count: ["{n}-mal", "{n}-mal"]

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
  unreadable: Nicht lesbar
  partly: Teils gelesen

done:
  policy_saved: Die Regeln für „{folder}“ sind gespeichert und gelten ab sofort.
  policy_cleared: „{folder}“ hat keine eigenen Regeln mehr.
  confirmed_empty: Der Tresor ist wieder in Betrieb.
  approved: Zugestimmt. Die Anmeldeseite des Assistenten geht von selbst weiter.
  denied: Die Anfrage wurde abgelehnt.
  client_saved: Der Zugriff von {name} ist gespeichert.
  revoked: "{name} hat keinen Zugang mehr."
  readmitted: "{name} ist wieder zugelassen."
  folder_made: Der Ordner „{name}“ wurde erstellt.
  discarded: „{name}“ liegt im Papierkorb.
  restored: „{name}“ ist wieder da.
  restored_as: Der alte Name war vergeben, daher ist die Datei als „{name}“ zurück.
  undone: Rückgängig gemacht. Dies wurde zurückgesetzt.
  returned: Der Sicherungspunkt ist wiederhergestellt. Dies wurde zurückgesetzt.
  partly_undone: Nicht alles ließ sich zurückholen. Dies wurde zurückgesetzt.
  nothing_to_undo: Alles ist schon so, wie es damals war.
  checkpoint_made: Der Sicherungspunkt „{name}“ wurde erstellt.
  checkpoint_removed: Der Sicherungspunkt „{name}“ wurde entfernt.
  forgotten: Der Verlauf von „{name}“ ist gelöscht.
  forgotten_but_there: Der Verlauf von „{name}“ ist gelöscht. Die Datei selbst liegt noch im Tresor oder im Papierkorb.
  history_reset: Ein neuer Verlauf hat begonnen.
  fetched: „{name}“ ist aktuell.
  feed_removed: Du folgst „{name}“ nicht mehr.
  tested: „{name}“ hat den Test angenommen.
  webhook_removed: Der Webhook „{name}“ wurde entfernt.

problem:
  title: Das hat nicht geklappt
  closed: Diese Seite ist für den Besitzer des Tresors
  home: Zur Startseite
  failed: Everkeep konnte das nicht tun.
  fault: In Everkeep ist etwas schiefgegangen. Einzelheiten stehen im Protokoll.
  lost: Everkeep hat nicht geantwortet. Lade die Seite neu und prüfe, ob deine Änderung angekommen ist.
  no_page: Diese Seite gibt es nicht.
  too_long: Das Formular ist zu lang. Nichts wurde geändert.
  stale_form: Diese Seite ist veraltet. Nichts wurde geändert. Lade sie neu und versuche es noch einmal.
  link_needed: Führe „everkeep ui“ auf dem Rechner mit dem Tresor aus und öffne den ausgegebenen Link.
  link_spent: Dieser Link wurde schon benutzt oder ist abgelaufen. „everkeep ui“ gibt dir einen neuen.
  no_user: Home Assistant hat nicht mitgeteilt, wer du bist (die Benutzer-ID ist leer). Öffne Everkeep angemeldet über die Seitenleiste. Die Option ui_users des Add-ons nennt die zugelassenen IDs.
  other_user: Deine Benutzer-ID ist {user}. Damit du hereinkommst, trägt ein Administrator sie zusammen mit seiner eigenen in die Option ui_users des Add-ons ein und startet es neu.
  not_a_number: Gib eine ganze Zahl ein. Nichts wurde geändert.
  no_mode: Wähle, was Assistenten hier dürfen.
  bad_trash: Der Papierkorb braucht einen einfachen Ordnernamen, den kein anderes Programm nutzt, etwa .vault-trash.
  bad_days: Gib eine Zahl von Tagen zwischen 1 und {n} ein.
  policy_changed: Diese Regeln wurden anderswo geändert, nachdem du die Seite geöffnet hast. Nichts wurde gespeichert. Lade sie neu.
  shown_once: Eine Adresse wird nur einmal gezeigt. Hast du sie nicht kopiert, wähle den Assistenten unter „Verbinden“ und drücke „Neue Adresse“.
  no_client: Diesen Zugang gibt es nicht mehr.
  bad_name: Dieser Name ist nicht brauchbar. Nichts wurde geändert.
  in_trash: In einen Papierkorb-Ordner lässt sich nichts hinzufügen. Wähle einen anderen Ordner.
  not_in_trash: Diese Datei liegt nicht mehr im Papierkorb.
  broken_link: Der Link führt zu „{name}“, und diese Datei gibt es im Tresor nicht.
  no_checkpoint: Diesen Sicherungspunkt gibt es nicht mehr.
  plan_changed: Die Dateien haben sich erneut geändert, seit du die Seite geöffnet hast. Nichts wurde wiederhergestellt. Lade sie neu.
  upload_too_large: Eine Datei darf bis zu {size} haben. Kopiere eine größere selbst in den Ordner des Tresors.
  upload_broken: Der Upload ist abgebrochen, und nichts wurde gespeichert. Lade die Seite neu und versuche es noch einmal.
  disk_full: Das Laufwerk ist zu voll für diese Datei. Nichts wurde gespeichert. Schaffe Platz und versuche es noch einmal.
  no_actions: Hake mindestens eine Art von Änderung an.
  foreign_host: Unter diesem Hostnamen antworten die Seiten nicht. Ist es deiner, trage ihn in die Einstellung allowed_hosts ein.

error:
  NotFoundError: Diese Datei oder dieser Ordner ist nicht mehr da, vielleicht verschoben oder weggeworfen.
  ExistsError: Etwas mit diesem Namen ist schon da. Nichts wurde geändert.
  NotAFolderError: Das ist eine Datei, hier wird aber ein Ordner gebraucht. Nichts wurde geändert.
  IsAFolderError: Das ist ein Ordner, hier wird aber eine Datei gebraucht. Nichts wurde geändert.
  TooLargeError: Sie ist größer, als die Option max_text_bytes erlaubt. Du kannst sie herunterladen.
  ChangedMeanwhileError: Ein anderes Programm hat die Datei gerade geändert. Nichts wurde gespeichert. Versuche es noch einmal.
  UnavailableError: Der Ordner fehlt oder ist leer, wie bei einem nicht angeschlossenen Laufwerk. Sieh unter „Tresor-Regeln“ nach.
  NotTextError: Sie ist weder Text noch ein Dokument, das Everkeep kennt. Du kannst sie herunterladen.
  ProtectedNameError: Namen mit einem Punkt am Anfang und node_modules gehören anderen Programmen. Nichts wurde geändert. Wähle einen anderen Namen.
  UnportableNameError: Ein Name darf weder Doppelpunkt noch Backslash enthalten und nicht auf Punkt oder Leerzeichen enden. Nichts wurde geändert. Wähle einen anderen Namen.
  NoTrashError: Dieser Ordner hat keinen Papierkorb. Du kannst ihn in den Tresor-Regeln einschalten.
  BadNameError: Nutze für den Namen bis zu 40 Buchstaben, Ziffern und Leerzeichen. Einige Namen wie „owner“ und „main“ sind vergeben.
  NameTakenError: Ein Assistent mit diesem Namen ist schon verbunden. Wähle einen anderen Namen.
  SignInGoneError: Diese Anfrage ist abgelaufen oder schon beantwortet. Beginne sie im Assistenten neu.
  BusyError: Everkeep ist mit einer anderen Änderung beschäftigt. Nichts wurde geändert. Versuche es gleich noch einmal.
  UnknownChangeError: Diese Änderung gibt es im Verlauf nicht.
  ExpiredChangeError: Diese Änderung ist älter, als der Verlauf zurückreicht.
  CheckpointError: Ein Sicherungspunkt braucht einen noch freien Namen mit bis zu 100 Zeichen. Es ist Platz für 1.000.
  NotKeptError: Der Verlauf hat die frühere Fassung nicht. Von Änderungen anderer Programme behält er nur Notizen bis 1 MB, von einem geleerten Papierkorb nichts. Sieh in einem Backup nach.
  BadUrlError: Das ist keine Webadresse. Sie sollte mit https:// beginnen.

said:
  wrong_address: Die geheime Adresse war falsch, unvollständig oder entzogen.
  wrong_token: Das Bearer-Token war falsch, unvollständig oder entzogen.
  no_token: Eine Anfrage an /mcp hatte kein Bearer-Token.
  too_many: „{name}“ hat zu viele Anfragen gesendet.
  too_much: „{name}“ hat mehr gesendet, als max_text_bytes erlaubt.
  host: Eine Anfrage nannte einen Host, der weder in public_url noch in allowed_hosts steht.
  origin: Eine Anfrage kam von einer Webseite, die nicht in allowed_hosts steht.
  wrong_code: Auf der Anmeldeseite wurde ein falscher oder abgelaufener Code eingegeben.
  wrong_grant: Ein OAuth-Code oder Refresh-Token war falsch oder entzogen.
  wrong_sign_in: Eine OAuth-Anmeldung hatte eine falsche Client-ID, Rücksprungadresse oder Challenge.
  wrong_return: Ein Programm wollte Anmeldungen an eine nicht erlaubte Adresse geschickt haben.
  allow_return: Ist es deine eigene, trage ihren Host in allowed_hosts ein.
  no_public_url: OAuth muss die Adresse kennen, die die Assistenten nutzen.
  set_public_url: Setze public_url.
  other_address: Ein Programm hat nach einer anderen Adresse gefragt.
  enter_address: Trage dort {address} ein.
  expired: Die Anmeldung von „{name}“ ist abgelaufen.
  revoked: Das Refresh-Token wurde entzogen.
  connect_again: Verbinde den Assistenten erneut.
  password: Das Dokument ist mit einem Passwort geschützt.
  drop_password: Speichere eine Kopie ohne Passwort, damit es gelesen wird.
  damaged: Das Dokument ist beschädigt oder unvollständig ({detail}).
  copy_again: Kopiere es noch einmal, oder öffne und speichere es neu.
  too_large: Das Dokument ist zu groß zum Lesen ({detail}).
  split: Teile es auf, oder speichere nur den Teil, den du brauchst.
  unsupported: Das Dokument lässt sich nicht lesen ({detail}).
  convert: Speichere es als PDF oder in einem aktuellen Office-Format.
  heic: Das ist ein HEIC-Foto, das Everkeep nicht lesen kann.
  export_jpeg: Exportiere es als JPEG.
  iphone: Ein iPhone speichert JPEG mit Einstellungen > Kamera > Formate > Maximale Kompatibilität.
  past_limit: 'Es ist zu groß: {size} Bytes, und max_doc_bytes ist {limit}.'
  raise_limit: Teile es auf, oder erhöhe diesen Wert.
  stopped: Das Lesen wurde nach {seconds} s abgebrochen.
  raise_timeout: Teile es auf, oder erhöhe extract_timeout_s.
  no_text: Es wurde kein Text gefunden.
  only_pictures: Vielleicht enthält es nur Bilder oder Zeichnungen.
  damaged_page: Seite {page} ist beschädigt und wurde nicht gelesen.
  no_tesseract: Tesseract ist nicht installiert.
  install_tesseract: Installiere es und starte Everkeep neu.
  disk_full: '{path} lässt sich nicht nutzen: Das Laufwerk ist voll.'
  free_space: Schaffe Platz und versuche es noch einmal.
  denied: '{path} lässt sich nicht nutzen: Zugriff verweigert.'
  give_access: Gib dem Benutzer von Everkeep Zugriff.
  read_only: '{path} lässt sich nicht nutzen: Das Laufwerk ist schreibgeschützt eingebunden.'
  check_mount: Prüfe, wie es eingebunden ist.
  unchanged: Nichts wurde geändert.
  no_feed: Unter der Adresse steht kein RSS- oder Atom-Feed.
  offered_feed: 'Die Seite nennt diesen Feed: {address}'
  followed: Der Feed {name} folgt dieser Adresse schon.
  answered: '{host} antwortete {status}.'
  unknown_host: Der Name {host} wurde nicht gefunden.
  unreachable: '{host} ist nicht erreichbar.'
  untrusted: Das Zertifikat von {host} ist nicht vertrauenswürdig, daher wurde nichts gesendet.
  private: '{host} ist kein öffentlicher Webserver (IPv4, Port 80 oder 443) und wurde daher nicht aufgerufen.'
  allow_private: Du erlaubst ihn, indem du „{host}“ in web_private_hosts einträgst.
  check_address: Prüfe die Adresse.
  check_network: Prüfe die Adresse und das Netzwerk.
  check_or_wait: Prüfe die Adresse, oder versuche es später noch einmal.
  later: Versuche es später noch einmal.
