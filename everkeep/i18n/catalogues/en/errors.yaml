# The owner's words for the codes in everkeep/messages/. tests/i18n/test_errors.py checks that none is missing.
error:
  vault:
    move_into_itself: A folder cannot be moved into itself. Nothing was changed.
    move_symlink: "{path} is a symbolic link, which Everkeep does not move. Nothing was changed."
    special_file: "{path} is a pipe, socket or device, and not a file."
    disk_cross_device: it would cross to another disk. Download and upload it instead, or switch on a trash for that disk's folder
    not_found: This file or folder is not there any more. It may have been moved or discarded.
    not_found_similar: This file or folder is not there any more. It may have been moved or discarded.
    exists: Something with this name is there already. Nothing was changed.
    not_a_folder: That is a file, and a folder is needed here. Nothing was changed.
    is_a_folder: That is a folder, and a file is needed here. Nothing was changed.
    too_large: It is larger than the option max_text_bytes allows. You can download it.
    changed_meanwhile: Another program changed the file just now. Nothing was changed. Try again.
    unavailable: The folder is missing or empty, as when its drive is not connected. See Vault policies.
    sidecar_stranded: Under that name the file would lose its tags and corrections. Keep its extension.
    sidecar_in_the_way: A note with another file's tags and corrections already has that name. Choose another.
    no_trash: This folder has no trash. You can switch one on under Vault policies.
    disk: 'Cannot use “{path}”: {reason}. Nothing was changed.'
    disk_full: the disk is full. Free some space and try again
    disk_denied: permission denied. Give Everkeep's user access to it
    disk_read_only: the disk is mounted read-only. Check how it is connected
    bad_path: 'That is not a usable name: {reason}.'
    path_has_nul: it holds an invisible control character
    path_too_long: with its folders it is longer than {limit} characters
    path_too_deep: it is more than {limit} folders deep
    path_has_surrogate: it holds half of a character
    name_too_long: a name may have at most {limit} bytes. Choose a shorter one
    outside: That place is outside the vault. Choose a folder in it.
    symlink_outside: It is a symbolic link that leads out of the vault, and is not followed.
    symlink_loop: It is a symbolic link that leads in a circle.
    ambiguous_name: Several files in that folder have a name that reads as “{name}”. Rename one with another program.
    alias_name: “{name}” is only the disk's short form of another name. Use the name that Files shows.
    slow: Everkeep is still looking through the vault. Try again shortly. If this lasts, check the disk or the network share.
    unfinished: A change failed midway. Every file is whole, and the next change or restart settles it. Check the disk's free space and permissions.
    disk_name_taken: that name is taken, maybe in another letter case. Choose another
    disk_windows_name: Windows disks and shares allow none of " * < > ? | in a name. Choose another
    disk_other: '{detail}. Try again, and if it lasts, check the disk'
    folder_gone: its folder is gone
    folder_just_gone: its folder has just gone
    nested_too_deeply: its folders are nested too deeply
    not_writable: Nothing can be written in “{path}”. Choose another folder.
    write_protected: “{path}” is write-protected on the disk. Nothing was changed. Lift the protection with another program.
    stale_rev: “{path}” was changed after you opened this page. Nothing was saved. Reload it.
    rev_of_missing_file: “{path}” was moved or discarded after you opened this page. Nothing was saved.
    document_not_editable: “{path}” is a document, and only text files can be edited.
    binary_not_editable: “{path}” is not text, and only text files can be edited.
    move_allowed_folder: The vault itself stays where it is.
    move_zone: “{path}” holds rules or a trash, and cannot be moved whole. Move its files instead.
    folder_not_empty: The folder “{path}” is not empty. Nothing was changed.
    trash_is_symlink: The trash here is a symbolic link. Choose another name for it under Vault policies.
  text:
    unknown_repeat: This task repeats “{rule}”, and Everkeep cannot work out its next date. Nothing was ticked. Press Edit and change the date yourself, or tick it in Obsidian.
    binary: It is neither text nor a document that Everkeep knows. You can download it.
    lone_surrogate: The text holds half of a character. Nothing was saved. Type it again.
    guessed_encoding: The file is in an old encoding that may not hold “{character}”. Nothing was changed. Press Edit and save it as UTF-8.
    irreversible_encoding: Some bytes of this file are not regular {encoding}, and would be altered. Nothing was changed. Press Edit and save it as UTF-8.
    front_matter_refused: '{problem} Nothing was changed. Edit the note''s first lines, and try again.'
    front_matter_carriage_returns: The lines of the note's properties end in an unusual way.
    front_matter_misplaced: A note's properties must start on line 1 and end with a --- line.
    front_matter_toml: The note's properties are TOML, and only YAML is understood.
    front_matter_too_long: The note's properties are over {limit} characters long.
    front_matter_invalid: 'The note''s properties are not valid YAML near line {line}: {reason}.'
    front_matter_not_mapping: 'The note''s properties are not made of “key: value” lines.'
    front_matter_disturbed: This change would disturb the note's other properties.
    property_too_deep: A property is nested more than {limit} deep.
    yaml_control_character: they hold a control character
    yaml_second_document: they hold a second YAML document
    yaml_unknown_anchor: '*{name} needs quotation marks'
    yaml_aliases_too_large: their aliases expand to too much
    yaml_too_deep: they are nested more than {limit} deep
    yaml_collection_key: a key is a list or a mapping
    yaml_duplicate_key: “{name}” stands twice
    unlinkable: A link cannot spell that name. Use one with less punctuation.
  policy:
    below_private: This folder lies in the private folder {parent}, and so is private too. Nothing was changed. Move it out, or make that one public.
    trash_name_taken: "{path} already exists. As a trash it would vanish from Files and from searches. Nothing was changed. Choose another name."
    trash_not_empty: The trash {path} holds discarded files, which would turn up in searches. Nothing was changed. Restore them first, or tick “Let the discarded files become ordinary files”.
    protected_name: Names that start with a dot, and node_modules, belong to other programs. Nothing was changed. Choose another name.
    unportable_name: A name cannot hold a colon or a backslash, or end in a dot or a space. Nothing was changed. Choose another name.
    broken_marker: 'The rules for “{path}” are damaged: {reason}. Nothing was written. Repair them under Vault policies.'
    read_only: “{path}” is in a folder that is set to Read only. Nothing was written.
    in_trash: That place is in the trash, where nothing can be written. Restore the file first, or choose another folder.
    overwrite_never: “{path}” is in a folder where files can only be added. Nothing was changed.
    move_changes_policy: Moving “{path}” would put its files under other rules. Nothing was moved.
    invalid: 'Those rules are not valid: {reason}. Nothing was saved.'
    not_a_file: it is not an ordinary file
    too_large: it is larger than {kilobytes} KB
    not_json: it is not valid JSON ({detail})
    repeated_field: “{field}” is given twice
    not_an_object: it is not a JSON object
    unknown_field: the field “{field}” is unknown
    bad_flag: “{field}” must be true or false
    bad_overwrite: “overwrite” must be “rev”, “never” or “free”
    bad_trash: the trash needs one folder name that no other program uses
    bad_days: the days must be a whole number from 1 to {limit}
  state:
    damaged: The file “{path}” in Everkeep's data folder is empty or damaged. Nothing was changed. Restore it from a backup, or {way_out}.
    newer: '{path} was written by a newer Everkeep. Nothing was changed. Update Everkeep.'
    start_afresh: delete it and start afresh
    connect_again: delete it and connect the clients again
    name_owner: name the owner in the option ui_users, which makes it anew
    busy: Everkeep is busy with another change. Nothing was changed. Try again in a moment.
    unusable: 'Everkeep cannot use its file “{path}”: {reason}. Check the disk''s free space and permissions.'
    unusable_folder: 'Everkeep cannot use its folder “{path}”: {reason}. Check the disk''s free space and permissions.'
    bad_name: That name cannot be used. Give a short one, mostly of letters and digits.
    name_taken: The name “{name}” is taken. Choose another.
    too_many: There is room for only {count} of these. Remove one first.
    unknown_name: “{name}” does not exist any more. Reload the page.
    unknown_problem: It failed with an error that another release of Everkeep recorded ({code}).
    bad_interval: It can be fetched every {least} to {most} minutes.
  journal:
    missing: The history is missing or empty. Nothing was changed. See Activity.
    share_full: The history has no room to keep this change undoable, so nothing was changed. Remove checkpoints, or raise the option history_max_mb.
    too_large_to_lose: It stays as it is, because it is larger than the whole history and would be lost for good.
    earlier_version_thinned: Its earlier version was thinned out when the history was full. Try an earlier or a later moment.
    too_large_to_keep: The file is larger than the whole history, so this could not be undone. Nothing was changed. Raise the option history_max_mb.
    damaged: The history is damaged, so nothing was changed. You can start a new one under Activity.
    disk_full: The history's disk is full, so nothing was changed. Free some space and try again.
    unusable: The history cannot be used ({detail}). Nothing was changed. Check its disk space and permissions.
    newer_format: The history comes from a newer Everkeep. Nothing was changed. Update Everkeep.
    version_gone: The history does not hold that version. It has expired, or was never kept.
    version_thinned: That version was dropped early because the history was full. Try an earlier or a later one.
    version_damaged: That version is damaged in the history. Look in a backup.
    unsteady_file: Another program is changing the file. Try again in a moment.
  history:
    unknown_change: The history has no such change.
    expired_change: This change is older than the history reaches back.
    bad_checkpoint: A checkpoint needs a name of up to 100 characters that no other one has. There is room for 1,000.
    checkpoint_exists: A checkpoint needs a name of up to 100 characters that no other one has. There is room for 1,000.
    too_many_checkpoints: A checkpoint needs a name of up to 100 characters that no other one has. There is room for 1,000.
    not_kept: The history does not hold the earlier version, because the file had no copy. Look in a backup.
    version_too_large: The file is too large to be compared.
    diff_too_large: The file is too large to be compared.
    diff_not_text: No comparison, since the file is not text.
    diff_version_gone: No comparison, since the history does not hold both versions.
    not_touched: This change did not touch it.
    discarded_since: It has been discarded or deleted since. Undo that first.
    left_client_folder: It was moved to or from a place that Everkeep may not use.
    stays: It stays, because another program made it and its folder has no trash.
    forgotten: It stays as it is, because its history was erased.
    forgotten_below: Something here may differ, because the history of a file that was here has been erased.
    zone_name_taken: It keeps its name, because it has rules of its own and its former name is taken.
    misdated: The clock was wrong from change {first} to change {last}. They stay, but may be later than that moment. Undo them one by one.
    future_time: That moment has not come yet. Times are in the server's time zone.
    expired_time: The history no longer reaches back that far. Status says how far it does.
    forget_moved: Nothing was forgotten, because that file is now {place}. Open its history there.
    no_version: The history has no version of “{path}” at that change.
    forgotten_version: The history of “{path}” has been erased.
    cannot_restore: 'Nothing was restored. {reasons: }'
    refused: '{reason}'
    not_put_back: “{path}” cannot be put back. {reason}
    not_moved_back: “{path}” cannot go back to “{place}”. {reason}
    diff_masked: No comparison, since it could show a masked secret.
    stale_links: Links in “{path}” may be broken now.
    was_private: It stays as it is, because it was in a private folder then. To bring that back, make the folder private first.
  access:
    rights_changed: "The access of \"{name}\" was changed elsewhere after you opened this page. Nothing was saved. Reload it."
    name_length: Use up to 40 letters, digits and spaces for the name. A few names, such as “owner” and “main”, are taken.
    name_characters: Use up to 40 letters, digits and spaces for the name. A few names, such as “owner” and “main”, are taken.
    name_reserved: Use up to 40 letters, digits and spaces for the name. A few names, such as “owner” and “main”, are taken.
    name_taken: An assistant with this name is connected already. Choose another name.
    sign_in_gone: This request has expired or was answered already. Start it again in the assistant.
    grant_expired: The sign-in of "{name}" has expired. Connect the assistant again.
    grant_revoked: The refresh token was revoked. Connect the assistant again.
    unknown_client: This access does not exist any more.
    no_clients: This access does not exist any more.
    oauth_client_token: “{name}” signs in, and has no secret address to renew. Revoke it and connect it again.
    managed_client_token: “{name}” gets its token from the add-on. Restart the add-on to renew it.
    fixed_token: The main token comes from the variable {variable}. Change that to get a new one.
    code_expired: A sign-in took too long. Connect the assistant again.
    code_reused: “{name}” used its sign-in code twice, and was revoked. Connect the assistant again.
    grant_other_address: “{name}” signed in for another address, {address}. Connect the assistant again.
    refresh_reused: “{name}” used a refresh token twice, and was revoked. Connect the assistant again.
  server:
    address_end: "A request's address did not end in /mcp. It may have been cut off: copy all of it again."
    address_tail: A request's address had something after /mcp, such as a slash, a dot or a space. Remove that.
    address_start: A request's address was wrong before its /mcp. Copy all of it again.
    address_sse: A request's address ended in /sse. End it in /mcp, and choose the type Streamable HTTP.
    opened_in_browser: "The address of \"{name}\" was opened in a browser, which connects nothing. Paste it into the assistant."
    not_signed_in: A program came without a token and has not begun to sign in. Signing in works only at exactly {address}.
    sign_in_off: A program tried to sign in, but OAuth is off. Switch on oauth, or give the program a secret address.
    no_token: A request to /mcp had no Bearer token.
    wrong_token: The Bearer token was wrong, incomplete or revoked.
    wrong_secret_address: The secret address was wrong, incomplete or revoked.
    too_many_requests: '"{name}" sent too many requests.'
    request_too_large: '"{name}" sent more than max_text_bytes allows.'
    wrong_host: A request named a host that is neither public_url's nor in allowed_hosts.
    wrong_origin: A request came from a web page that is not in allowed_hosts.
    no_public_url: OAuth needs to know the address that clients use. Set public_url.
    wrong_redirect: A program wanted sign-ins sent to an address that is not HTTPS, or that its assistant is not known to use. If you trust an HTTPS one, add its host to allowed_hosts.
    no_client_document: A program's published identity could not be fetched. {reason} In the program, choose automatic registration instead.
    bad_client_document: What {host} publishes as a program's identity is not valid. In the program, choose automatic registration instead.
    too_many_documents: Too many were asked for in the last minutes.
    wrong_resource: A program asked for another address. Enter {address} in it.
    wrong_sign_in: An OAuth sign-in had a wrong client id, return address or challenge.
    wrong_consent_code: A wrong or expired code was typed into the consent page.
    wrong_grant: An OAuth code or refresh token was wrong or revoked.
    wrong_accept: “{name}” accepts neither JSON nor an event stream.
    oauth_off: “{name}” uses sign-in, but that is switched off.
    oauth_other_address: “{name}” signed in for another address, {address}.
    wrong_registration: A program's OAuth registration was not valid.
    wrong_revocation: A program wanted to revoke a token that is not valid.
    too_many_sign_ins: Too many OAuth sign-ins were started. Make a code to let yours through.
    too_many_refreshes: “{name}” renewed its tokens too often.
  documents:
    statement_cut: The statement ends early, so transactions may be missing.
    other_transactions: "Investment or pending transactions that are not shown: {count}."
    unbooked: "Entries that are not booked yet, and not shown: {count} (line {lines})."
    unbalanced: "Statements whose entries do not add up to a closing balance, so some may be missing: {count} (line {lines})."
    cell_too_long: A cell in line {line} is too long, so this part is shown as plain text.
    open_quote: A quotation mark in line {line} is never closed, so this part is shown as plain text.
    locked: The document is password-protected. Save a copy without the password to have it read.
    damaged: The document is damaged or incomplete ({detail}). Copy it again, or open it and save it anew.
    too_large: The document is too large to read ({detail}). Split it, or save the part that you need.
    unsupported: The document cannot be read ({detail}). Save it as PDF or in a current Office format.
    too_many_megapixels: the picture has over {limit} megapixels
    no_text: No text was found. It may hold only pictures or drawings.
    only_preview: Only the preview picture of its first page is read. Export it as PDF, Word or Excel to have all of it read.
    archive_too_full: The archive holds more than is read of one. Its last {count:,} file(s), from {name} on, were not read. Unpack it.
    page_damaged: Page {number} is damaged and was not read.
    no_such_page: There is no page {number}. The last one is {count}.
    ocr_failed: 'Tesseract failed: {detail}'
    ocr_stopped: Tesseract was stopped.
    part_locked: '{part} is password-protected.'
    part_damaged: '{part} is damaged or incomplete ({detail}).'
    part_too_large: '{part} is too large to read ({detail}).'
    part_unsupported: '{part} cannot be read ({detail}).'
    attachment: The attachment {name}
    bookmarks: The list of bookmarks
    comment_authors: The list of comment authors
    comments: The list of comments
    drawing: The drawing {name}
    endnotes: The list of endnotes
    footer: A footer
    footnotes: The list of footnotes
    form: The form
    formatted_body: The formatted body
    graphic: The graphic {name}
    header: A header
    list_numbering: The numbering of lists
    message: Message {number}
    mime_part: A part of the message
    note: Note {number}
    number_formats: The list of number formats
    outlook_details: The list of details
    passage: A passage
    picture: A picture in it
    pictures: The list of pictures
    section: Section {number}
    sheet: The sheet {name}
    slide: Slide {number}
    slide_extras: The list of comments, footers and inserted files
    styles: The list of styles, headers and footers
    binary_data: it holds binary data in place of text
    cells_truncated: its cells end too early
    empty: the file is empty
    no_chapters: its list of chapters is missing
    no_directory: its table of contents is missing or broken
    no_main_part: its main part is missing
    no_pages: its pages cannot be found
    no_part: its part {name} is missing
    not_fictionbook: it does not start as a FictionBook does
    page_not_drawn: page {number} cannot be drawn
    picture_not_decoded: the picture cannot be decoded
    records_truncated: its records end too early
    truncated: the end of the file is missing
    wrong_signature: it does not start as such a file does
    attachment_too_full: too much is packed into one attachment
    attachments_too_deep: attachments are nested more than {limit} deep
    out_of_memory: it needs more memory than a reader may use
    row_too_large: one row or cell holds more than 32 MB
    too_deep: its parts are nested too deeply
    too_many_characters: it holds more than {limit} characters
    too_many_repeats: it repeats cells more than {limit} times
    unpacks_too_large: it unpacks to {megabytes} MB or more
    drm: it is locked by DRM
    no_preview: it is in Apple's own format, and has no preview
    obsolete_format: it is from WordPerfect, or from an Office older than 1993
    powerpoint_95: it is from PowerPoint 95 or older
    unknown_compression: it is packed by an unusual method
    unknown_container: it is an archive or container with no document of a known format
    unknown_format: it is in no known document format
    xml_entities: it declares XML entities, which no office program writes
    attachment_without_text: The attachment {name} is a picture or another file without text, and was not read.
    book_truncated: The end of the book is missing.
    document_truncated: The end of the document is missing.
    message_encrypted: The message is encrypted or sealed with S/MIME, so only its headers were read.
    message_truncated: The message ends too early, so its last part may be incomplete.
    more_omissions: 'Further parts that were not read: {count}.'
    old_object: Object {number} is an inserted document of an older Office, and was not read.
    omitted_within: 'In a file that it holds: {omission}'
    pdf_truncated: The end of the file is missing, so pages or parts of them may be too.
    too_many_pictures: Pictures after the first {limit} were not read.
    unnumbered_lists: 'Numbered lists are read without their numbers on these slides: {slides}.'
    xfa_form: This is a dynamic (XFA) form. Print it to PDF to have all of its content read.
  extraction:
    too_large: 'It is too large: {size:,} bytes, and max_doc_bytes is {limit:,}. Split it, or raise that.'
    timeout: '{reason} Split it, or raise extract_timeout_s.'
    ppocr_short_of_memory: PP-OCR needs {megabytes} MB of free memory, and this machine has less.
    ppocr_failed: PP-OCR failed on the latest scan. {reason}
    no_tesseract: Tesseract is not installed. Install it and restart Everkeep.
    unreadable: Cannot read “{path}”. {reason}
    still_reading: “{path}” is still being read
    still_being_written: It is still being written. Try again shortly.
    worker_failed: '{reason} Split it, or open it and save it anew.'
    truncated: The text after line {line} of {lines} is left out, because of the option max_text_bytes.
    ocr_failed: Text recognition failed on a page or picture. {reason}
    no_language_data: 'The language {missing} is not installed. Install it for Tesseract, or set the option ocr_languages to some of: {installed}.'
  embedding:
    no_runtime: 'Search by meaning needs the extra “full”. Install Everkeep with pip install ".[full]".'
    being_installed: 'The model is being installed. Wait until that has ended.'
    no_space: The model needs {needed} MB of disk space, and {free} MB are free. Make room, and try again.
    wrong_download: 'The download of {name} is not the published file, and was deleted. Try again. If that fails too, a proxy or mirror may be changing it.'
    unloadable: 'The model cannot be loaded ({detail}). Remove it, and install it again.'
    worker_failed: 'The model could not be run. {reason}'
    short_of_memory: 'The model needs {megabytes} MB of free memory, which this machine does not have just now.'
  workers:
    old_processor: this processor is too old for it; in a virtual machine, choose the CPU type "host"
    failed: The worker process failed on it ({reason}).
    crashed: it crashed, or needed more than {megabytes} MB
    memory: It needs more than {megabytes} MB of memory.
    timeout: It was stopped after {seconds:.3g} s.
    result_too_large: Its result is over {megabytes} MB.
    unavailable: 'There is no result yet: {reason}. Try again shortly.'
    stopping: Everkeep is stopping
    cannot_start: no worker process can start ({detail})
    busy: Everkeep is busy with other files
  index:
    vectors_damaged: 'The data for search by meaning was damaged and is being made again. No file is affected.'
    incomplete: '{parts: }'
    damaged: The search index was damaged and is being rebuilt. No file is affected. Try again.
    restart_needed: Everkeep has been updated. Restart it.
    cannot_create: it cannot be created
    loses_writes: it does not keep what is written to it
    worker_failed: It could not be indexed. {reason}
    awaits_ocr: Some of its pages are pictures whose text has not been recognised yet.
    no_reader: Everkeep cannot read its format.
    waiting: It is waiting to be read.
    hidden: Hidden folders and trashes are not searched.
    outdated_problem: Another release of Everkeep recorded the reason. The file will be read again.
    bad_time: “{text}” is not a date. Give one such as 2030-01-31.
  net:
    imap_login_refused: "{host} refused the user name or password. Many providers ask for an app password, and for IMAP to be switched on."
    imap_no_tls: "{endpoint} does not speak IMAP over TLS, so nothing was sent. The usual port is 993, or 143 with STARTTLS."
    imap_no_folder: "The mailbox has no folder “{folder}”. Its folders are: {folders}."
    imap_unusable_certificate: That is no certificate in PEM format, which begins with -----BEGIN CERTIFICATE-----.
    download_unreachable: '{endpoint} cannot be reached ({detail}). Check the network and any proxy, and try again.'
    download_refused: '{host} answered {status} to the download. Try again later.'
    download_is_a_page: '{host} sent a web page instead of the file. Check whether the network or a proxy wants you to sign in, and try again.'
    download_broken: 'The download from {host} broke off. Try again: it goes on from where it stopped.'
    bad_url: That is not a web address. It should start with https://.
    private_address: '{endpoint} is not a public web server (IPv4, port 80 or 443), so it was not contacted. To allow it, add “{endpoint}” to the option web_private_hosts.'
    bad_certificate: The certificate of {host} cannot be trusted, so nothing was sent.
    unknown_host: The name {host} was not found. Check the address and the network.
    unreachable: '{endpoint} cannot be reached. Check the address, or try again later.'
    status_temporary: '{host} answered {status}. Try again later.'
    status_permanent: '{host} answered {status}. Check the address.'
    private_redirect: '{host} leads on to {endpoint}, a server at home. It was not followed.'
    bad_tls: '{endpoint} does not speak HTTPS properly. Check the address.'
    bad_response: '{host} broke off, or sent a malformed answer. Try again later.'
    timeout: '{host} did not finish its answer in {seconds:g} s.'
    too_large: '{host} sends more than {megabytes} MB. Nothing of it was kept.'
    redirect_loop: '{host} redirects in a loop, or over {limit} times. Check the address.'
  settings:
    unknown_profile: The profile “{profile}” is not in the settings. Choose another under “Tools”. Nothing was saved.
  memory:
    links_unknown: Some notes are still being read, so their links could not be updated. Nothing was moved. Try again in a minute.
    bad_tag: “{tag}” cannot be a tag. Use letters, digits, - and _, with / for nesting, and not digits alone.
    not_a_note: “{path}” is not a note, so it takes no properties.
    unlinkable: its link in line {line} cannot spell the new name
    old_name_stays: its line {line} still has the old name
    front_matter_unread: its properties cannot be read
    not_editable: '{reason}'
    checkbox_gone: “{path}” has changed, and that task is no longer there. Nothing was ticked. Reload the page.
    changed_since_listed: “{path}” was changed after you opened this page. Nothing was ticked. Reload it.
    properties_unread: 'Notes whose properties cannot be read are missing here: {count}, such as “{path}”.'
    dates_masked: 'Checkboxes whose date is masked with a secret are missing here: {count}, as in “{path}”. Write the date before the secret.'
    due_unread: 'Files whose due date is no date are missing here: {count}, such as “{path}”.'
    calendar_unread: “{path}” is missing here. {reason}
    calendar_too_slow: Its repeats take too long to work out.
    calendar_unclear: 'Entries of “{path}” whose date or repeats cannot be read are missing here: {count}, such as “{title}”.'
    calendars_waiting: Calendars and contacts are still being read.
    that_note: that note
  transfer:
    mail_bad_server: Enter the server's name alone, such as imap.example.com.
    mail_bad_credentials: Enter a user name and a password.
    mail_duplicate: “{name}” already reads that folder.
    mail_folder_missing: Its folder “{folder}” is not there, so new mail waits on the server. Press Edit to choose a folder, or to make this one again.
    mail_not_unpacked: A message of {day} could not be taken apart, and was filed without files for its attachments.
    mail_not_sent: The server does not send some messages ({count}). They are tried again at each fetch, and hold up no others.
    mail_too_large: A message of {day} is larger than {limit} MB, and was not filed. Save its attachments by hand.
    folder_symlink: It is a symbolic link to a folder.
    upload_too_large: A file can have up to {megabytes} MB. Copy a larger one into the vault's folder yourself.
    upload_broken: The upload broke off, and nothing was saved. Reload the page and try again.
    no_room: The disk is too full for this file. Nothing was saved. Free some space and try again.
  web:
    feed_folder_remade: Its folder “{folder}” was gone, and has been made again. If you moved it, enter its new place under Edit.
    feed_private_folder_missing: Its folder “{folder}” was private and is gone, so new entries wait. Put it back, or press Edit to choose a folder.
    feed_duplicate: The feed “{name}” already follows that address.
    no_feed: The address gives no RSS or Atom feed. Check the address.
    feed_elsewhere: 'The address gives no RSS or Atom feed. The page names this feed: {url}'
    unreadable: What {host} sent cannot be read. {reason}
    too_deep: Its elements are nested more than {limit} deep.
    feed_malformed: The feed is cut off or malformed, so nothing was saved. It is tried again later.
  supervisor:
    failed: 'Home Assistant did not do what Everkeep asked: {reason}. Try again, or use the add-on''s own page in Settings.'
    timeout: it did not answer in time
  search:
    not_read_in_time: the files that were not read within {seconds} s
    hits_unreadable: some matching files could not be read just now
  webhooks:
    folder_missing: Its folder “{folder}” is not there, so nothing is reported. Make it again, or add the webhook anew.
    folder_private: Its folder is private, so nothing is reported.
