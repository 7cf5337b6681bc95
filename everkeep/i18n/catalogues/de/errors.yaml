error:
  vault:
    move_into_itself: Ein Ordner lässt sich nicht in sich selbst verschieben. Nichts wurde geändert.
    move_symlink: "{path} ist ein symbolischer Link, und den verschiebt Everkeep nicht. Nichts wurde geändert."
    special_file: "{path} ist eine Pipe, ein Socket oder ein Gerät und keine Datei."
    disk_cross_device: Das Ziel liegt auf einem anderen Laufwerk. Lade die Datei herunter und wieder hoch, oder schalte für den Ordner dieses Laufwerks einen Papierkorb ein
    not_found: Diese Datei oder dieser Ordner ist nicht mehr da, vielleicht verschoben oder weggeworfen.
    not_found_similar: Diese Datei oder dieser Ordner ist nicht mehr da, vielleicht verschoben oder weggeworfen.
    exists: Etwas mit diesem Namen ist schon da. Nichts wurde geändert.
    not_a_folder: Das ist eine Datei, hier wird aber ein Ordner gebraucht. Nichts wurde geändert.
    is_a_folder: Das ist ein Ordner, hier wird aber eine Datei gebraucht. Nichts wurde geändert.
    too_large: Sie ist größer, als die Option max_text_bytes erlaubt. Du kannst sie herunterladen.
    changed_meanwhile: Ein anderes Programm hat die Datei gerade geändert. Nichts wurde gespeichert. Versuche es noch einmal.
    unavailable: Der Ordner fehlt oder ist leer, wie bei einem nicht angeschlossenen Laufwerk. Sieh unter „Tresor-Regeln“ nach.
    sidecar_stranded: Unter diesem Namen verlöre die Datei ihre Tags und Korrekturen. Behalte ihre Endung.
    sidecar_in_the_way: Unter diesem Namen liegt schon eine Notiz mit den Tags und Korrekturen einer anderen Datei. Wähle einen anderen.
    no_trash: Dieser Ordner hat keinen Papierkorb. Du kannst ihn in den Tresor-Regeln einschalten.
    disk: '„{path}“ lässt sich nicht nutzen: {reason}. Nichts wurde geändert.'
    disk_full: Das Laufwerk ist voll. Schaffe Platz und versuche es noch einmal
    disk_denied: Der Zugriff wird verweigert. Gib dem Benutzer von Everkeep die Rechte dafür
    disk_read_only: Das Laufwerk ist schreibgeschützt eingebunden. Prüfe die Einbindung
    bad_path: 'Dieser Name ist nicht nutzbar: {reason}.'
    path_has_nul: er enthält ein unsichtbares Steuerzeichen
    path_too_long: mit seinen Ordnern ist er länger als {limit} Zeichen
    path_too_deep: er liegt mehr als {limit} Ordner tief
    path_has_surrogate: er enthält ein halbes Zeichen
    name_too_long: ein Name darf höchstens {limit} Bytes haben. Wähle einen kürzeren
    outside: Dieser Ort liegt außerhalb des Tresors. Wähle einen Ordner darin.
    symlink_outside: Das ist eine symbolische Verknüpfung, die aus dem Tresor hinausführt. Ihr wird nicht gefolgt.
    symlink_loop: Das ist eine symbolische Verknüpfung, die im Kreis führt.
    ambiguous_name: Mehrere Dateien in diesem Ordner heißen scheinbar „{name}“. Benenne eine mit einem anderen Programm um.
    alias_name: „{name}“ ist nur die Kurzform eines anderen Namens auf dem Laufwerk. Nimm den Namen, der unter Dateien steht.
    slow: Everkeep sieht den Tresor noch durch. Versuche es gleich noch einmal. Bleibt es so, prüfe das Laufwerk oder die Netzwerkfreigabe.
    unfinished: Eine Änderung ist mittendrin gescheitert. Alle Dateien sind heil, und die nächste Änderung oder ein Neustart räumt auf. Prüfe Speicherplatz und Rechte.
    disk_name_taken: Der Name ist vergeben, vielleicht in anderer Groß- und Kleinschreibung. Wähle einen anderen
    disk_windows_name: Windows-Laufwerke und -Freigaben erlauben keines von " * < > ? | im Namen. Wähle einen anderen
    disk_other: '{detail}. Versuche es noch einmal, und prüfe sonst das Laufwerk'
    folder_gone: Der Ordner ist verschwunden
    folder_just_gone: Der Ordner ist eben verschwunden
    nested_too_deeply: Die Ordner sind zu tief verschachtelt
    not_writable: In „{path}“ lässt sich nichts schreiben. Wähle einen anderen Ordner.
    write_protected: „{path}“ ist auf dem Laufwerk schreibgeschützt. Nichts wurde geändert. Hebe den Schutz mit einem anderen Programm auf.
    stale_rev: „{path}“ wurde geändert, nachdem du diese Seite geöffnet hast. Nichts wurde gespeichert. Lade sie neu.
    rev_of_missing_file: „{path}“ wurde verschoben oder verworfen, nachdem du diese Seite geöffnet hast. Nichts wurde gespeichert.
    document_not_editable: „{path}“ ist ein Dokument, und nur Textdateien lassen sich bearbeiten.
    binary_not_editable: „{path}“ ist kein Text, und nur Textdateien lassen sich bearbeiten.
    move_allowed_folder: Der Tresor selbst bleibt, wo er ist.
    move_zone: „{path}“ enthält Regeln oder einen Papierkorb und lässt sich nicht als Ganzes verschieben. Verschiebe die Dateien darin.
    folder_not_empty: Der Ordner „{path}“ ist nicht leer. Nichts wurde geändert.
    trash_is_symlink: Der Papierkorb hier ist eine symbolische Verknüpfung. Gib ihm in den Regeln einen anderen Namen.
  text:
    unknown_repeat: Diese Aufgabe wiederholt sich „{rule}“, und Everkeep kann den nächsten Termin nicht berechnen. Nichts wurde abgehakt. Ändere das Datum über „Bearbeiten“ selbst, oder hake sie in Obsidian ab.
    binary: Sie ist weder Text noch ein Dokument, das Everkeep kennt. Du kannst sie herunterladen.
    lone_surrogate: Der Text enthält ein halbes Zeichen. Nichts wurde gespeichert. Gib es neu ein.
    guessed_encoding: Die Datei hat eine alte Kodierung, in die „{character}“ vielleicht nicht passt. Nichts wurde geändert. Bearbeite sie und speichere sie als UTF-8.
    irreversible_encoding: Einige Bytes der Datei sind kein reguläres {encoding} und würden verändert. Nichts wurde geändert. Bearbeite sie und speichere sie als UTF-8.
    front_matter_refused: '{problem} Nichts wurde geändert. Bearbeite die ersten Zeilen der Notiz, und versuche es noch einmal.'
    front_matter_carriage_returns: Die Zeilen der Eigenschaften enden auf ungewöhnliche Weise.
    front_matter_misplaced: Die Eigenschaften müssen in Zeile 1 beginnen und mit einer Zeile --- enden.
    front_matter_toml: Die Eigenschaften sind in TOML geschrieben, verstanden wird nur YAML.
    front_matter_too_long: Die Eigenschaften sind länger als {limit} Zeichen.
    front_matter_invalid: 'Die Eigenschaften sind bei Zeile {line} kein gültiges YAML: {reason}.'
    front_matter_not_mapping: 'Die Eigenschaften bestehen nicht aus Zeilen der Form „Name: Wert“.'
    front_matter_disturbed: Diese Änderung würde die anderen Eigenschaften durcheinanderbringen.
    property_too_deep: Eine Eigenschaft ist mehr als {limit} Ebenen tief verschachtelt.
    yaml_control_character: sie enthalten ein Steuerzeichen
    yaml_second_document: sie enthalten ein zweites YAML-Dokument
    yaml_unknown_anchor: '*{name} braucht Anführungszeichen'
    yaml_aliases_too_large: ihre Aliase werden zu groß
    yaml_too_deep: sie sind mehr als {limit} Ebenen tief
    yaml_collection_key: ein Name ist eine Liste oder Zuordnung
    yaml_duplicate_key: „{name}“ steht zweimal darin
    unlinkable: Ein Link kann diesen Namen nicht ausdrücken. Nimm einen mit weniger Satzzeichen.
  policy:
    below_private: Dieser Ordner liegt im privaten Ordner {parent} und ist daher auch privat. Nichts wurde geändert. Verschiebe ihn oder gib jenen Ordner frei.
    trash_name_taken: "{path} gibt es schon. Als Papierkorb verschwände es aus Dateien und Suche. Nichts wurde geändert. Wähle einen anderen Namen."
    trash_not_empty: Im Papierkorb {path} liegen weggeworfene Dateien, die in der Suche auftauchen würden. Nichts wurde geändert. Stelle sie erst wieder her oder wähle „Weggeworfene Dateien zu gewöhnlichen Dateien werden lassen“.
    protected_name: Namen mit einem Punkt am Anfang und node_modules gehören anderen Programmen. Nichts wurde geändert. Wähle einen anderen Namen.
    unportable_name: Ein Name darf weder Doppelpunkt noch Backslash enthalten und nicht auf Punkt oder Leerzeichen enden. Nichts wurde geändert. Wähle einen anderen Namen.
    broken_marker: 'Die Regeln für „{path}“ sind beschädigt: {reason}. Nichts wurde geschrieben. Repariere sie in den Regeln.'
    read_only: „{path}“ liegt in einem Ordner, der nur gelesen werden darf. Nichts wurde geschrieben.
    in_trash: Dieser Ort liegt im Papierkorb, wo nichts geschrieben werden kann. Stelle die Datei erst wieder her, oder wähle einen anderen Ordner.
    overwrite_never: „{path}“ liegt in einem Ordner, in dem Dateien nur hinzugefügt werden dürfen. Nichts wurde geändert.
    move_changes_policy: Durch das Verschieben von „{path}“ gälten für die Dateien andere Regeln. Nichts wurde verschoben.
    invalid: 'Diese Regeln sind ungültig: {reason}. Nichts wurde gespeichert.'
    not_a_file: es ist keine gewöhnliche Datei
    too_large: die Datei ist größer als {kilobytes} KB
    not_json: es ist kein gültiges JSON ({detail})
    repeated_field: „{field}“ steht zweimal darin
    not_an_object: es ist kein JSON-Objekt
    unknown_field: das Feld „{field}“ ist unbekannt
    bad_flag: „{field}“ muss true oder false sein
    bad_overwrite: „overwrite“ muss „rev“, „never“ oder „free“ sein
    bad_trash: der Papierkorb braucht einen Ordnernamen, den kein anderes Programm nutzt
    bad_days: die Tage müssen eine ganze Zahl von 1 bis {limit} sein
  state:
    damaged: Die Datei „{path}“ im Datenordner von Everkeep ist leer oder beschädigt. Nichts wurde geändert. Stelle sie aus einem Backup wieder her, oder {way_out}.
    newer: '{path} stammt von einem neueren Everkeep. Nichts wurde geändert. Aktualisiere Everkeep.'
    start_afresh: lösche sie und beginne neu
    connect_again: lösche sie und verbinde die Clients erneut
    name_owner: trage den Eigentümer in die Option ui_users ein, dann wird sie neu angelegt
    busy: Everkeep ist mit einer anderen Änderung beschäftigt. Nichts wurde geändert. Versuche es gleich noch einmal.
    unusable: 'Everkeep kann seine Datei „{path}“ nicht nutzen: {reason}. Prüfe Speicherplatz und Rechte.'
    unusable_folder: 'Everkeep kann seinen Ordner „{path}“ nicht nutzen: {reason}. Prüfe Speicherplatz und Rechte.'
    bad_name: Dieser Name ist nicht nutzbar. Nimm einen kurzen, vor allem aus Buchstaben und Ziffern.
    name_taken: Der Name „{name}“ ist vergeben. Wähle einen anderen.
    too_many: Davon sind höchstens {count} möglich. Entferne erst einen Eintrag.
    unknown_name: „{name}“ gibt es nicht mehr. Lade die Seite neu.
    unknown_problem: Es gab einen Fehler, den eine andere Version von Everkeep vermerkt hat ({code}).
    bad_interval: Möglich ist ein Abruf alle {least} bis {most} Minuten.
  journal:
    missing: Der Verlauf fehlt oder ist leer. Nichts wurde geändert. Siehe Aktivität.
    share_full: Im Verlauf ist kein Platz, um diese Änderung rückgängig machen zu können. Nichts wurde geändert. Entferne Sicherungspunkte oder erhöhe die Option history_max_mb.
    too_large_to_lose: Es bleibt, wie es ist, weil es größer als der ganze Verlauf ist und endgültig verloren wäre.
    earlier_version_thinned: Die frühere Fassung wurde verworfen, als der Verlauf voll war. Versuche einen früheren oder späteren Zeitpunkt.
    too_large_to_keep: Die Datei ist größer als der ganze Verlauf, das ließe sich also nicht rückgängig machen. Nichts wurde geändert. Erhöhe die Option history_max_mb.
    damaged: Der Verlauf ist beschädigt, daher wurde nichts geändert. Unter Aktivität kannst du einen neuen beginnen.
    disk_full: Das Laufwerk des Verlaufs ist voll, daher wurde nichts geändert. Schaffe Platz und versuche es noch einmal.
    unusable: Der Verlauf lässt sich nicht nutzen ({detail}). Nichts wurde geändert. Prüfe Speicherplatz und Rechte.
    newer_format: Der Verlauf stammt von einem neueren Everkeep. Nichts wurde geändert. Aktualisiere Everkeep.
    version_gone: Der Verlauf hat diese Fassung nicht. Sie ist abgelaufen oder wurde nie gespeichert.
    version_thinned: Diese Fassung wurde vorzeitig verworfen, weil der Verlauf voll war. Versuche eine frühere oder spätere.
    version_damaged: Diese Fassung ist im Verlauf beschädigt. Sieh in einem Backup nach.
    unsteady_file: Ein anderes Programm ändert die Datei gerade. Versuche es gleich noch einmal.
  history:
    unknown_change: Diese Änderung gibt es im Verlauf nicht.
    expired_change: Diese Änderung ist älter, als der Verlauf zurückreicht.
    bad_checkpoint: Ein Sicherungspunkt braucht einen noch freien Namen mit bis zu 100 Zeichen. Es ist Platz für 1.000.
    checkpoint_exists: Ein Sicherungspunkt braucht einen noch freien Namen mit bis zu 100 Zeichen. Es ist Platz für 1.000.
    too_many_checkpoints: Ein Sicherungspunkt braucht einen noch freien Namen mit bis zu 100 Zeichen. Es ist Platz für 1.000.
    not_kept: Der Verlauf hat die frühere Fassung nicht, weil die Datei keine Kopie hatte. Sieh in einem Backup nach.
    version_too_large: Die Datei ist für einen Vergleich zu groß.
    diff_too_large: Die Datei ist für einen Vergleich zu groß.
    diff_not_text: Kein Vergleich, denn die Datei ist kein Text.
    diff_version_gone: Kein Vergleich, denn der Verlauf hat nicht beide Fassungen.
    not_touched: Diese Änderung hat es nicht betroffen.
    discarded_since: Es wurde seitdem weggeworfen oder gelöscht. Mache zuerst das rückgängig.
    left_client_folder: Es wurde an einen oder von einem Ort verschoben, den Everkeep nicht nutzen darf.
    stays: Es bleibt, weil ein anderes Programm es angelegt hat und sein Ordner keinen Papierkorb hat.
    forgotten: Es bleibt, wie es ist, weil sein Verlauf gelöscht wurde.
    forgotten_below: Hier kann etwas abweichen, weil der Verlauf einer Datei von hier gelöscht wurde.
    zone_name_taken: Der Ordner behält seinen Namen, weil er eigene Regeln hat und sein früherer Name vergeben ist.
    misdated: Von Änderung {first} bis Änderung {last} ging die Uhr falsch. Sie bleiben, können aber nach diesem Zeitpunkt liegen und lassen sich einzeln rückgängig machen.
    future_time: Dieser Zeitpunkt liegt in der Zukunft. Es gilt die Zeitzone des Servers.
    expired_time: So weit reicht der Verlauf nicht mehr zurück. Unter Status steht, wie weit.
    forget_moved: Nichts wurde vergessen, denn die Datei heißt jetzt {place}. Öffne dort ihren Verlauf.
    no_version: Der Verlauf hat zu dieser Änderung keine Fassung von „{path}“.
    forgotten_version: Der Verlauf von „{path}“ wurde gelöscht.
    cannot_restore: 'Nichts wurde wiederhergestellt. {reasons: }'
    refused: '{reason}'
    not_put_back: „{path}“ lässt sich nicht wiederherstellen. {reason}
    not_moved_back: „{path}“ kann nicht zurück nach „{place}“. {reason}
    diff_masked: Kein Vergleich, weil er ein maskiertes Geheimnis zeigen könnte.
    stale_links: Links in „{path}“ können jetzt ins Leere führen.
    was_private: Es bleibt, wie es ist, weil es damals in einem privaten Ordner lag. Mache den Ordner erst privat, um das zurückzuholen.
  access:
    rights_changed: Der Zugang von „{name}“ wurde inzwischen anderswo geändert. Nichts wurde gespeichert. Lade die Seite neu.
    name_length: Nutze für den Namen bis zu 40 Buchstaben, Ziffern und Leerzeichen. Einige Namen wie „owner“ und „main“ sind vergeben.
    name_characters: Nutze für den Namen bis zu 40 Buchstaben, Ziffern und Leerzeichen. Einige Namen wie „owner“ und „main“ sind vergeben.
    name_reserved: Nutze für den Namen bis zu 40 Buchstaben, Ziffern und Leerzeichen. Einige Namen wie „owner“ und „main“ sind vergeben.
    name_taken: Ein Assistent mit diesem Namen ist schon verbunden. Wähle einen anderen Namen.
    sign_in_gone: Diese Anfrage ist abgelaufen oder schon beantwortet. Beginne sie im Assistenten neu.
    grant_expired: Die Anmeldung von „{name}“ ist abgelaufen. Verbinde den Assistenten erneut.
    grant_revoked: Das Refresh-Token wurde entzogen. Verbinde den Assistenten erneut.
    unknown_client: Diesen Zugang gibt es nicht mehr.
    no_clients: Diesen Zugang gibt es nicht mehr.
    oauth_client_token: „{name}“ meldet sich an und hat keine geheime Adresse. Widerrufe den Zugang und verbinde neu.
    managed_client_token: „{name}“ bekommt sein Token vom Add-on. Starte das Add-on neu, um es zu erneuern.
    fixed_token: Das Haupt-Token kommt aus der Variablen {variable}. Ändere sie, um ein neues zu bekommen.
    code_expired: Eine Anmeldung hat zu lange gedauert. Verbinde den Assistenten neu.
    code_reused: „{name}“ hat seinen Anmeldecode zweimal benutzt und wurde widerrufen. Verbinde den Assistenten neu.
    grant_other_address: „{name}“ hat sich für eine andere Adresse angemeldet, {address}. Verbinde den Assistenten neu.
    refresh_reused: „{name}“ hat ein Refresh-Token zweimal benutzt und wurde widerrufen. Verbinde den Assistenten neu.
  server:
    address_end: "Die Adresse einer Anfrage endete nicht auf /mcp. Vielleicht wurde sie abgeschnitten: Kopiere sie noch einmal ganz."
    address_tail: In der Adresse einer Anfrage stand etwas hinter /mcp, etwa ein Schrägstrich, Punkt oder Leerzeichen. Entferne es.
    address_start: Die Adresse einer Anfrage war vor dem /mcp falsch. Kopiere sie noch einmal ganz.
    address_sse: Die Adresse einer Anfrage endete auf /sse. Lass sie auf /mcp enden und wähle den Typ Streamable HTTP.
    opened_in_browser: "Die Adresse von „{name}“ wurde in einem Browser geöffnet. Das verbindet nichts: Füge sie im Assistenten ein."
    not_signed_in: Ein Programm kam ohne Token und hat keine Anmeldung begonnen. Die Anmeldung geht nur unter genau {address}.
    sign_in_off: Ein Programm wollte sich anmelden, aber OAuth ist aus. Schalte oauth ein oder gib ihm eine geheime Adresse.
    no_token: Eine Anfrage an /mcp hatte kein Bearer-Token.
    wrong_token: Das Bearer-Token war falsch, unvollständig oder entzogen.
    wrong_secret_address: Die geheime Adresse war falsch, unvollständig oder entzogen.
    too_many_requests: „{name}“ hat zu viele Anfragen gesendet.
    request_too_large: „{name}“ hat mehr gesendet, als max_text_bytes erlaubt.
    wrong_host: Eine Anfrage nannte einen Host, der weder in public_url noch in allowed_hosts steht.
    wrong_origin: Eine Anfrage kam von einer Webseite, die nicht in allowed_hosts steht.
    no_public_url: OAuth muss die Adresse kennen, die die Assistenten nutzen. Setze public_url.
    wrong_redirect: Ein Programm wollte Anmeldungen an eine Adresse geschickt haben, die nicht HTTPS ist oder von seinem Assistenten nicht bekannt ist. Vertraust du einer HTTPS-Adresse, trage ihren Host in allowed_hosts ein.
    no_client_document: Die veröffentlichte Identität eines Programms ließ sich nicht abrufen. {reason} Wähle im Programm stattdessen die automatische Registrierung.
    bad_client_document: Was {host} als Identität eines Programms veröffentlicht, ist ungültig. Wähle im Programm stattdessen die automatische Registrierung.
    too_many_documents: In den letzten Minuten wurden zu viele angefragt.
    wrong_resource: Ein Programm hat nach einer anderen Adresse gefragt. Trage dort {address} ein.
    wrong_sign_in: Eine OAuth-Anmeldung hatte eine falsche Client-ID, Rücksprungadresse oder Challenge.
    wrong_consent_code: Auf der Anmeldeseite wurde ein falscher oder abgelaufener Code eingegeben.
    wrong_grant: Ein OAuth-Code oder Refresh-Token war falsch oder entzogen.
    wrong_accept: „{name}“ nimmt weder JSON noch einen Ereignisstrom an.
    oauth_off: „{name}“ nutzt die Anmeldung, aber sie ist ausgeschaltet.
    oauth_other_address: „{name}“ hat sich für eine andere Adresse angemeldet, {address}.
    wrong_registration: Die OAuth-Registrierung eines Programms war ungültig.
    wrong_revocation: Ein Programm wollte ein ungültiges Token widerrufen.
    too_many_sign_ins: Es wurden zu viele Anmeldungen begonnen. Erzeuge einen Code, damit deine durchkommt.
    too_many_refreshes: „{name}“ hat seine Token zu oft erneuert.
  documents:
    statement_cut: Der Kontoauszug bricht vorzeitig ab, daher können Buchungen fehlen.
    other_transactions: "Nicht angezeigte Wertpapier- oder vorgemerkte Umsätze: {count}."
    unbooked: "Noch nicht gebuchte und daher nicht angezeigte Umsätze: {count} (Zeile {lines})."
    unbalanced: "Auszüge, deren Buchungen nicht den Endsaldo ergeben, sodass welche fehlen können: {count} (Zeile {lines})."
    cell_too_long: Eine Zelle in Zeile {line} ist zu lang, daher erscheint dieser Teil als Text.
    open_quote: Ein Anführungszeichen in Zeile {line} wird nie geschlossen, daher erscheint dieser Teil als Text.
    locked: Das Dokument ist mit einem Passwort geschützt. Speichere eine Kopie ohne Passwort, damit es gelesen wird.
    damaged: Das Dokument ist beschädigt oder unvollständig ({detail}). Kopiere es noch einmal, oder öffne und speichere es neu.
    too_large: Das Dokument ist zu groß zum Lesen ({detail}). Teile es auf, oder speichere nur den Teil, den du brauchst.
    unsupported: Das Dokument lässt sich nicht lesen ({detail}). Speichere es als PDF oder in einem aktuellen Office-Format.
    too_many_megapixels: das Bild hat mehr als {limit} Megapixel
    no_text: Es wurde kein Text gefunden. Vielleicht enthält es nur Bilder oder Zeichnungen.
    only_preview: Nur das Vorschaubild der ersten Seite wird gelesen. Als PDF, Word oder Excel exportiert wird das ganze Dokument gelesen.
    archive_too_full: Das Archiv ist zu umfangreich. Die letzten {count:,} Datei(en) ab {name} wurden nicht gelesen. Entpackt werden sie gelesen.
    page_damaged: Seite {number} ist beschädigt und wurde nicht gelesen.
    no_such_page: Es gibt keine Seite {number}. Die letzte ist {count}.
    ocr_failed: 'Tesseract ist gescheitert: {detail}'
    ocr_stopped: Tesseract wurde beendet.
    part_locked: '{part} ist mit einem Passwort geschützt.'
    part_damaged: '{part} ist beschädigt oder unvollständig ({detail}).'
    part_too_large: '{part} ist zu groß zum Lesen ({detail}).'
    part_unsupported: '{part} lässt sich nicht lesen ({detail}).'
    attachment: Der Anhang {name}
    bookmarks: Die Liste der Lesezeichen
    comment_authors: Die Liste der Kommentierenden
    comments: Die Liste der Kommentare
    drawing: Die Zeichnung {name}
    endnotes: Die Liste der Endnoten
    footer: Eine Fußzeile
    footnotes: Die Liste der Fußnoten
    form: Das Formular
    formatted_body: Der formatierte Text
    graphic: Die Grafik {name}
    header: Eine Kopfzeile
    list_numbering: Die Nummerierung der Listen
    message: Nachricht {number}
    mime_part: Ein Teil der Nachricht
    note: Notiz {number}
    number_formats: Die Liste der Zahlenformate
    outlook_details: Die Liste der Details
    passage: Eine Passage
    picture: Ein Bild darin
    pictures: Die Liste der Bilder
    section: Abschnitt {number}
    sheet: Das Blatt {name}
    slide: Folie {number}
    slide_extras: Die Liste der Kommentare, Fußzeilen und eingefügten Dateien
    styles: Die Liste der Formatvorlagen, Kopf- und Fußzeilen
    binary_data: statt Text stehen Binärdaten darin
    cells_truncated: die Zellen enden zu früh
    empty: die Datei ist leer
    no_chapters: die Liste der Kapitel fehlt
    no_directory: das Inhaltsverzeichnis fehlt oder ist defekt
    no_main_part: der Hauptteil fehlt
    no_pages: die Seiten sind nicht zu finden
    no_part: der Teil {name} fehlt
    not_fictionbook: es beginnt nicht wie ein FictionBook
    page_not_drawn: Seite {number} lässt sich nicht darstellen
    picture_not_decoded: das Bild lässt sich nicht dekodieren
    records_truncated: die Datensätze enden zu früh
    truncated: das Ende der Datei fehlt
    wrong_signature: es beginnt nicht wie eine solche Datei
    attachment_too_full: in einem Anhang ist zu viel verpackt
    attachments_too_deep: Anhänge sind mehr als {limit} Ebenen tief verschachtelt
    out_of_memory: das Lesen braucht mehr Arbeitsspeicher als erlaubt
    row_too_large: eine Zeile oder Zelle enthält mehr als 32 MB
    too_deep: die Teile sind zu tief verschachtelt
    too_many_characters: es enthält mehr als {limit} Zeichen
    too_many_repeats: Zellen wiederholen sich öfter als {limit}-mal
    unpacks_too_large: entpackt sind es {megabytes} MB oder mehr
    drm: es ist durch DRM gesperrt
    no_preview: es hat Apples eigenes Format und keine Vorschau
    obsolete_format: es stammt aus WordPerfect oder einem Office von vor 1993
    powerpoint_95: es stammt aus PowerPoint 95 oder älter
    unknown_compression: es ist auf ungewöhnliche Weise gepackt
    unknown_container: es ist ein Archiv ohne Dokument in bekanntem Format
    unknown_format: das Format ist unbekannt
    xml_entities: es deklariert XML-Entitäten, die kein Office-Programm schreibt
    attachment_without_text: Der Anhang {name} ist ein Bild oder eine andere Datei ohne Text und wurde nicht gelesen.
    book_truncated: Das Ende des Buchs fehlt.
    document_truncated: Das Ende des Dokuments fehlt.
    message_encrypted: Die Nachricht ist verschlüsselt oder mit S/MIME versiegelt, daher wurden nur ihre Kopfzeilen gelesen.
    message_truncated: Die Nachricht endet zu früh, ihr letzter Teil kann unvollständig sein.
    more_omissions: 'Weitere nicht gelesene Teile: {count}.'
    old_object: Objekt {number} ist ein eingefügtes Dokument aus einem älteren Office und wurde nicht gelesen.
    omitted_within: 'In einer enthaltenen Datei: {omission}'
    pdf_truncated: Das Ende der Datei fehlt, daher vielleicht auch Seiten oder Teile davon.
    too_many_pictures: Bilder nach den ersten {limit} wurden nicht gelesen.
    unnumbered_lists: 'Auf diesen Folien werden nummerierte Listen ohne ihre Nummern gelesen: {slides}.'
    xfa_form: Das ist ein dynamisches Formular (XFA). Drucke es als PDF, damit alles gelesen wird.
  extraction:
    too_large: 'Es ist zu groß: {size} Bytes, und max_doc_bytes ist {limit}. Teile es auf, oder erhöhe diesen Wert.'
    timeout: '{reason} Teile es auf, oder erhöhe extract_timeout_s.'
    ppocr_short_of_memory: PP-OCR braucht {megabytes} MB freien Arbeitsspeicher, und dieses Gerät hat weniger.
    ppocr_failed: PP-OCR ist am letzten Scan gescheitert. {reason}
    no_tesseract: Tesseract ist nicht installiert. Installiere es und starte Everkeep neu.
    unreadable: „{path}“ lässt sich nicht lesen. {reason}
    still_reading: „{path}“ wird noch gelesen
    still_being_written: Die Datei wird noch geschrieben. Versuche es gleich noch einmal.
    worker_failed: '{reason} Teile die Datei, oder öffne und speichere sie neu.'
    truncated: Der Text nach Zeile {line} von {lines} fehlt wegen der Option max_text_bytes.
    ocr_failed: Die Texterkennung ist an einer Seite oder einem Bild gescheitert. {reason}
    no_language_data: 'Die Sprache {missing} ist nicht installiert. Installiere sie für Tesseract, oder wähle für die Option ocr_languages aus: {installed}.'
  embedding:
    no_runtime: 'Die Suche nach Bedeutung braucht das Extra „full“. Installiere Everkeep mit pip install ".[full]".'
    being_installed: 'Das Modell wird gerade installiert. Warte, bis das fertig ist.'
    no_space: Das Modell braucht {needed} MB Speicherplatz, frei sind {free} MB. Schaffe Platz und versuche es noch einmal.
    wrong_download: 'Der Download von {name} ist nicht die veröffentlichte Datei und wurde gelöscht. Versuche es noch einmal. Scheitert auch das, verändert ihn vielleicht ein Proxy oder Spiegelserver.'
    unloadable: 'Das Modell lässt sich nicht laden ({detail}). Entferne es und installiere es neu.'
    worker_failed: 'Das Modell ließ sich nicht ausführen. {reason}'
    short_of_memory: 'Das Modell braucht {megabytes} MB freien Arbeitsspeicher, und dieses Gerät hat gerade weniger.'
  workers:
    old_processor: dieser Prozessor ist dafür zu alt; wähle in einer virtuellen Maschine den CPU-Typ „host“
    failed: Der Arbeitsprozess ist daran gescheitert ({reason}).
    crashed: er ist abgestürzt oder brauchte mehr als {megabytes} MB
    memory: Dafür sind mehr als {megabytes} MB Arbeitsspeicher nötig.
    timeout: Das Lesen wurde nach {seconds:.3g} s abgebrochen.
    result_too_large: Das Ergebnis ist größer als {megabytes} MB.
    unavailable: 'Es gibt noch kein Ergebnis: {reason}. Versuche es gleich noch einmal.'
    stopping: Everkeep wird beendet
    cannot_start: Es lässt sich kein Arbeitsprozess starten ({detail})
    busy: Everkeep ist mit anderen Dateien beschäftigt
  index:
    vectors_damaged: 'Die Daten für die Suche nach Bedeutung waren beschädigt und werden neu erstellt. Keine Datei ist betroffen.'
    incomplete: '{parts: }'
    damaged: Der Suchindex war beschädigt und wird neu aufgebaut. Keine Datei ist betroffen. Versuche es noch einmal.
    restart_needed: Everkeep wurde aktualisiert. Starte es neu.
    cannot_create: Sie lässt sich nicht anlegen
    loses_writes: Sie behält nicht, was hineingeschrieben wird
    worker_failed: Die Datei ließ sich nicht erfassen. {reason}
    awaits_ocr: Einige Seiten sind Bilder, deren Text noch nicht erkannt ist.
    no_reader: Everkeep kann dieses Format nicht lesen.
    waiting: Die Datei wartet darauf, gelesen zu werden.
    hidden: Versteckte Ordner und Papierkörbe werden nicht durchsucht.
    outdated_problem: Den Grund hat eine andere Version von Everkeep vermerkt. Die Datei wird neu gelesen.
    bad_time: „{text}“ ist kein Datum. Gib eines wie 2030-01-31 an.
  net:
    imap_login_refused: "{host} hat Benutzername oder Passwort abgelehnt. Viele Anbieter verlangen ein App-Passwort, und IMAP muss eingeschaltet sein."
    imap_no_tls: "{endpoint} spricht kein IMAP über TLS, daher wurde nichts gesendet. Üblich ist Port 993, oder 143 mit STARTTLS."
    imap_no_folder: "Im Postfach gibt es keinen Ordner „{folder}“. Es hat diese: {folders}."
    imap_unusable_certificate: Das ist kein Zertifikat im PEM-Format. Es beginnt mit -----BEGIN CERTIFICATE-----.
    download_unreachable: '{endpoint} ist nicht erreichbar ({detail}). Prüfe das Netzwerk und einen etwaigen Proxy, und versuche es noch einmal.'
    download_refused: '{host} antwortete auf den Download mit {status}. Versuche es später noch einmal.'
    download_is_a_page: '{host} hat eine Webseite statt der Datei geschickt. Prüfe, ob das Netzwerk oder ein Proxy eine Anmeldung verlangt, und versuche es noch einmal.'
    download_broken: 'Der Download von {host} ist abgebrochen. Versuche es noch einmal: Er geht an derselben Stelle weiter.'
    bad_url: Das ist keine Webadresse. Sie sollte mit https:// beginnen.
    private_address: '{endpoint} ist kein öffentlicher Webserver (IPv4, Port 80 oder 443) und wurde nicht angefragt. Um es zu erlauben, trage „{endpoint}“ in die Option web_private_hosts ein.'
    bad_certificate: Das Zertifikat von {host} ist nicht vertrauenswürdig, daher wurde nichts gesendet.
    unknown_host: Der Name {host} wurde nicht gefunden. Prüfe die Adresse und das Netzwerk.
    unreachable: '{endpoint} ist nicht erreichbar. Prüfe die Adresse, oder versuche es später noch einmal.'
    status_temporary: '{host} antwortete {status}. Versuche es später noch einmal.'
    status_permanent: '{host} antwortete {status}. Prüfe die Adresse.'
    private_redirect: '{host} leitet weiter zu {endpoint}, einem Server im Heimnetz. Dem wurde nicht gefolgt.'
    bad_tls: '{endpoint} spricht kein ordentliches HTTPS. Prüfe die Adresse.'
    bad_response: '{host} hat abgebrochen oder fehlerhaft geantwortet. Versuche es später noch einmal.'
    timeout: '{host} hat nicht binnen {seconds:g} s geantwortet.'
    too_large: '{host} sendet mehr als {megabytes} MB. Nichts davon wurde behalten.'
    redirect_loop: '{host} leitet im Kreis oder öfter als {limit}-mal weiter. Prüfe die Adresse.'
  settings:
    unknown_profile: Das Profil „{profile}“ steht nicht in den Einstellungen. Wähle unter „Werkzeuge“ ein anderes. Nichts wurde gespeichert.
  memory:
    links_unknown: Einige Notizen werden noch gelesen, ihre Links ließen sich also nicht anpassen. Nichts wurde verschoben. Versuche es in einer Minute noch einmal.
    bad_tag: „{tag}“ kann kein Tag sein. Nimm Buchstaben, Ziffern, - und _, zum Verschachteln /, und nicht nur Ziffern.
    not_a_note: „{path}“ ist keine Notiz und hat deshalb keine Eigenschaften.
    unlinkable: der Link in Zeile {line} kann den neuen Namen nicht ausdrücken
    old_name_stays: in Zeile {line} steht noch der alte Name
    front_matter_unread: die Eigenschaften lassen sich nicht lesen
    not_editable: '{reason}'
    checkbox_gone: „{path}“ wurde geändert, und die Aufgabe steht nicht mehr darin. Nichts wurde abgehakt. Lade die Seite neu.
    changed_since_listed: „{path}“ wurde geändert, nachdem du diese Seite geöffnet hast. Nichts wurde abgehakt. Lade sie neu.
    properties_unread: 'Hier fehlen Notizen, deren Eigenschaften sich nicht lesen lassen: {count}, etwa „{path}“.'
    dates_masked: 'Hier fehlen Kästchen, deren Datum mit einem Geheimnis verdeckt ist: {count}, etwa in „{path}“. Das Datum gehört vor das Geheimnis.'
    due_unread: 'Hier fehlen Dateien, deren Frist kein Datum ist: {count}, etwa „{path}“.'
    calendar_unread: „{path}“ fehlt hier. {reason}
    calendar_too_slow: Die Wiederholungen zu berechnen dauert zu lange.
    calendar_unclear: 'Hier fehlen Einträge aus „{path}“, deren Datum oder Wiederholung unlesbar ist: {count}, etwa „{title}“.'
    calendars_waiting: Kalender und Kontakte werden noch gelesen.
    that_note: diese Notiz
  transfer:
    mail_bad_server: Gib nur den Namen des Servers ein, etwa imap.example.com.
    mail_bad_credentials: Gib einen Benutzernamen und ein Passwort ein.
    mail_duplicate: „{name}“ liest diesen Ordner schon.
    mail_folder_missing: Der Ordner „{folder}“ fehlt, daher warten neue Nachrichten auf dem Server. Unter „Bearbeiten“ wählst du einen Ordner oder legst diesen neu an.
    mail_not_unpacked: Eine Nachricht vom {day} ließ sich nicht zerlegen. Sie wurde ohne eigene Dateien für ihre Anhänge abgelegt.
    mail_not_sent: Der Server liefert manche Nachrichten nicht aus ({count}). Sie werden bei jedem Abruf erneut versucht und halten keine anderen auf.
    mail_too_large: Eine Nachricht vom {day} ist größer als {limit} MB und wurde nicht abgelegt. Speichere ihre Anhänge von Hand.
    folder_symlink: Das ist ein symbolischer Link auf einen Ordner.
    upload_too_large: Eine Datei darf bis zu {megabytes} MB haben. Kopiere eine größere selbst in den Ordner des Tresors.
    upload_broken: Der Upload ist abgebrochen, und nichts wurde gespeichert. Lade die Seite neu und versuche es noch einmal.
    no_room: Das Laufwerk ist zu voll für diese Datei. Nichts wurde gespeichert. Schaffe Platz und versuche es noch einmal.
  web:
    feed_folder_remade: Der Ordner „{folder}“ fehlte und wurde neu angelegt. Hast du ihn verschoben, trage den neuen Ort unter „Bearbeiten“ ein.
    feed_private_folder_missing: Der Ordner „{folder}“ war privat und fehlt, daher warten neue Einträge. Stelle ihn wieder her oder wähle unter „Bearbeiten“ einen Ordner.
    feed_duplicate: Der Feed „{name}“ folgt dieser Adresse schon.
    no_feed: Unter der Adresse steht kein RSS- oder Atom-Feed. Prüfe die Adresse.
    feed_elsewhere: 'Unter der Adresse steht kein RSS- oder Atom-Feed. Die Seite nennt diesen Feed: {url}'
    unreadable: Was {host} gesendet hat, lässt sich nicht lesen. {reason}
    too_deep: Die Elemente sind mehr als {limit} Ebenen tief verschachtelt.
    feed_malformed: Der Feed ist abgeschnitten oder fehlerhaft, daher wurde nichts gespeichert. Es wird später erneut versucht.
  supervisor:
    failed: 'Home Assistant hat nicht getan, worum Everkeep gebeten hat: {reason}. Versuche es noch einmal, oder nutze die Seite des Add-ons in den Einstellungen.'
    timeout: Die Antwort kam nicht rechtzeitig
  search:
    not_read_in_time: die Dateien, die nicht binnen {seconds} s gelesen wurden
    hits_unreadable: einige passende Dateien ließen sich gerade nicht lesen
  webhooks:
    folder_missing: Der Ordner „{folder}“ fehlt, daher wird nichts gemeldet. Lege ihn wieder an, oder füge den Webhook neu hinzu.
    folder_private: Der Ordner ist privat, daher wird nichts gemeldet.
