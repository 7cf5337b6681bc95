# The pages' texts. {name} is filled in; a list holds the forms for one and for several of {n}.
skip: Skip to the content
save: Save
cancel: Cancel
remove: Remove
folder: Folder
copy: Copy
copied: Copied
previous: Previous
next: Next
range: "{first}–{last} of {n}"
more_options: More options
restarting: Everkeep is restarting
moment: This takes a moment. The page goes on by itself.
vault: Whole vault
format:
  thousands: ","
  decimal: "."
  today: Today
  yesterday: Yesterday
  date: "{day} {month} {year}"
  months: Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec
unit: {b: B, kb: KB, mb: MB, gb: GB, tb: TB}
nav:
  label: Pages
  crumbs: You are here
  policies: Policies
  connect: Connect
  files: Files
  activity: Activity
  trash: Trash
  feeds: Feeds
  status: Status
actor:
  owner: You
  outside: Another program
  main: Main token
  stdio: A program on this machine
  ha-integration: Home Assistant automations
  ha-assist: Home Assistant Assist

policies:
  title: Vault policies
  lead: What assistants may do in each folder. Subfolders follow the folder above them.
  find: Find a folder
  found: ["{n} folder found", "{n} folders found"]
  narrow: These are the first {n}. Type more of the name.
  all: Show all folders
  broken: ["{n} folder is locked by damaged rules", "{n} folders are locked by damaged rules"]
  broken_text: Assistants can still read there, but change nothing. Open a folder to repair its rules.
  welcome: No assistant is connected yet
  welcome_text: Three short steps give Claude, ChatGPT or another assistant a memory in this vault.
  empty: No folders yet
  empty_text: Folders that you or your assistants make appear here. Each can have its own rules.
  legend: What the rules mean
  root: The vault is the folder {folder}.
mode:
  readonly:
    name: Read only
    help: Assistants can read and search, but change nothing.
  never:
    name: Add only
    help: Assistants can add new files, but never change, move or discard one.
  rev:
    name: Edit with care
    help: Assistants can change a file only after reading its latest version. Best for most notes.
  free:
    name: Edit freely
    help: Assistants can change and replace files without reading them first.
  broken:
    name: Locked
policy:
  unset: No rules set
  own: Own rules
  inherited: Follows {folder}
  from_vault: Follows the vault
  purged: ["Trash emptied after {n} day", "Trash emptied after {n} days"]
  kept: Trash on
  no_trash: No trash
  below: ["{n} folder inside has its own rules", "{n} folders inside have their own rules"]
  inside: Folders in {folder}
  more: ["{n} more folder", "{n} more folders"]
  files: Show files
  connect: Connect an assistant to this folder
  locked: This folder is locked, because the rules of a folder above it are damaged
  repair_above: Repair the rules of {folder}
  broken: This folder's rules are damaged
  broken_text: Until they are repaired, assistants can change nothing here. Choose them again below.
  question: What may assistants do here?
  trash: Keep discarded files in a trash
  trash_help: You can restore them from there. Without a trash, assistants cannot discard anything.
  purge: Empty the trash automatically
  purge_help: Each file is deleted for good once its days are up.
  days: Days to keep
  trash_name: Name of the trash folder
  repair: Save and repair
  inherit: Follow the folder above
  clear: Remove the rules
  clear_sure: Without rules, assistants can edit freely wherever a folder has none of its own. Remove them?
  subfolders: Folders inside
away:
  title: Files are missing. Is their drive connected?
  text: The folder {folder} is missing or empty.
  advice: Everkeep changes and forgets nothing there until the files are back. If you emptied it yourself, say so.
  again: Check again
  confirm: It is meant to be empty
  sure: Everkeep will take the files that were there for deleted, and write there again. Go on?
  moved: If you moved the vault, enter its new path as vault_path on the add-on's Configuration tab.
moved:
  title: Did this vault move here from {folder}?
  text: That folder is gone or empty, but Everkeep still has its history, checkpoints, feeds and connections. They can follow.
  adopt: Take them over
  sure: What Everkeep has of {folder} replaces this vault's present history and connections. Your files stay as they are. Everkeep restarts. Go on?

connect:
  title: Connect
  lead: Each assistant gets its own access, which you can limit or end at any time.
  new: Connect an assistant
  named: Connect {name}
  which: Which assistant do you use?
  other: Another program
  clients: Who has access
  create: Create the address
  by_sign_in: Continue with sign-in
  by_secret: Use a secret address instead
steps: {choose: Choose, allow: Set access, paste: Paste}
assistant:
  claude:
    about: In the browser and in the Claude apps
    open: In claude.ai, open Settings → Connectors and choose “Add custom connector”.
    paste: Call it Everkeep, paste this address, and leave the other fields empty.
    finish: Press “Add”, then start a new chat.
  chatgpt:
    about: In the browser and in the ChatGPT apps
    open: In ChatGPT's settings for apps, switch on developer mode and create an app.
    paste: Call it Everkeep and paste this address. Choose “OAuth” if you have a code below, else “No authentication”.
    finish: Press “Create”, then start a new chat.
  code:
    about: In a terminal on your computer
    open: Open a terminal on the computer that has Claude Code.
    paste: Run this command.
    finish: Restart Claude Code.
  desktop:
    about: On your home network, with Node.js
    open: In Claude Desktop, open Settings → Developer → Edit Config. This way needs Node.js on the computer.
    paste: Put this into claude_desktop_config.json, beside any servers that are there.
    finish: Quit Claude Desktop and start it again.
  cursor:
    about: The editor on your computer
    open: In Cursor's settings, open the MCP section and add a server.
    paste: Put this into mcp.json, beside any servers that are there.
    finish: Save the file.
  other:
    about: Anything that speaks MCP
    open: In the program, add an MCP server of the type “Streamable HTTP”.
    paste: Paste this address.
    finish: Save, and restart the program if it asks you to.
rights:
  name: Name
  name_help: Its changes appear under this name in Activity.
  folder: Folder that it can see
  access: Access
  write: Read and write
  write_help: It can also save and change notes, as far as the vault policies allow.
  read: Read only
  read_help: It can read and search, but change nothing.
  profile: Tools
profile:
  full: All tools
  files: File tools only
  memory: A few tools, for small models
  chatgpt: All tools, and ChatGPT's deep research
paste:
  once: Copy it now. It is shown only once
  once_text: The address works like a password. If you lose it, make a new one on the Connect page.
  address: Address
  code: ["Connect. When a page from Everkeep opens, type this code into it. It is valid for {n} minute.", "Connect. When a page from Everkeep opens, type this code into it. It is valid for {n} minutes."]
  code_name: Code
  waiting: Waiting for its first request…
  connected: "{name} is connected"
  try: "Try it: ask your assistant what is in your Everkeep vault."
  done: Done
  others: The same access in other programs
  all: All addresses, and the header
  header: A program that can send a header may use the plain address, ending in /mcp, together with this.
remote:
  title: "{name} cannot reach your vault yet"
  text: "{name} calls from the internet, so it needs a public HTTPS address."
  nabu: "With Home Assistant Cloud (Nabu Casa):"
  install: Install and start the add-on “Everkeep integration installer”.
  restart: Restart Home Assistant.
  add: Under Settings → Devices & services, add the discovered Everkeep.
  remote: Under Settings → Home Assistant Cloud, switch on remote access.
  tunnel: With a tunnel such as Cloudflare's or Tailscale's, enter its address in the option public_url.
obstacle:
  private: It is known only at home.
  plain: It is not HTTPS.
  port: Its port is not 443.
oauth:
  title: Switch on sign-in first
  text: Through Home Assistant's own address, as with Nabu Casa, secret addresses often fail. Signing in (OAuth) is made for it, and nobody gets in without your approval. Everkeep restarts briefly.
  switch: Switch on sign-in
consent:
  title: Connect {name}?
  asks: This program asks for access to your notes and documents. The access goes to
  local: a program on this device
  caution: Go on only if you started this yourself just now.
  approve_title: Approve it in Everkeep
  approve: 'Open Everkeep in Home Assistant, go to Connect and approve the request with this number:'
  waiting: Waiting for your approval
  proceed: Continue
  code_title: Or type a code
  code: Make one on the Connect page, or in a terminal with
  wrong: This code is wrong, used or expired. Check it, or make a new one.
  connect: Connect
  cancel: Cancel
  expired_title: This sign-in has expired
  expired: Go back to your assistant and connect Everkeep again.
  invalid_title: This sign-in is not valid
  invalid: Everkeep does not know this program or its return address. Remove Everkeep from your assistant and add it again.
  done_title: Connected
  done: This sign-in is complete. You can close this page.
address:
  title: Addresses of this vault
  public: Public
  limited: Not for the cloud
  cloud: Suits claude.ai and ChatGPT too.
  no_cloud: claude.ai cannot reach this address.
  none: Assistants have no way in yet. Open the port under Network on the add-on's Configuration tab, or set public_url there.
request:
  waiting: Waiting for your approval
  review: Review
  title: Let “{name}” in?
  compare: Approve only if you have just started this yourself, and the sign-in page shows the same number. Anyone can send a request under any name.
  route: Asked from {visitor}. The access goes to {destination}.
  approve: Approve
  deny: Deny
client:
  seen: "Last seen: {when}"
  unseen: Not seen yet
  main: Reaches the whole vault
  banned: You revoked its access
  readmit: Allow again
  by_sign_in: Signed in with OAuth
  by_secret: Uses a secret address
  managed: Set up by Home Assistant
  rotate: New address
  rotate_sure: The old address stops working at once. Make a new one?
  revoke: Revoke
  revoke_sure: "{name} loses its access at once. Your files stay as they are. Revoke it?"
  calls: Latest requests
  changes: Show its changes
  no_calls: It has not used a tool yet.
call: {ok: Done, error: Failed, refused: Refused}
refusals:
  title: Refused requests
  none: None since Everkeep started. If an assistant cannot connect, its requests are not arriving here.
  count: ["{n} time", "{n} times"]

files:
  title: Files
  policy: "For assistants:"
  new_folder: New folder
  folder_name: Name of the new folder
  create: Create
  export: Download as ZIP
  empty: Nothing here yet
  empty_text: Drop files or folders on this page. Assistants can then find what is in them, in PDFs, Office files and scans too.
  left_out: ["The ZIP lacks {n} file: {reasons}", "The ZIP lacks {n} files: {reasons}"]
upload:
  title: Uploads
  pick: Upload
  hint: You can also drop files or whole folders on this page.
  waiting: Waiting…
  done: Uploaded
  taken: A file with this name is here already.
  keep: Keep both
  replace: Replace
  skip: Skip
  skipped: Skipped
file:
  download: Download
  history: History
  discard: Move to trash
  page: Page {n}
  part: Part {part} of {n}
  ocr: Recognised from a scan
  no_text: There is no text here.
  scanned: This page is a scan. Its text has not been recognised yet.
  no_preview: This file cannot be shown here
  pending: Everkeep is reading this document
  omissions: Some of this file could not be read
search:
  title: Search
  go: Search
  everywhere: Search all files
  here: Search this folder
  searched: ["Looked through {n} file.", "Looked through {n} files."]
  pending: ["{n} file is still being read.", "{n} files are still being read."]
  unreadable: ["{n} file cannot be read.", "{n} files cannot be read."]
  why: See the status
  named: Matching names
  nothing: Nothing found
  nothing_text: Try other or fewer words. The trash and hidden folders are not searched.

activity:
  title: Activity
  lead: Who changed what, and when. Open a change to read it or undo it.
  all: All activity
  of: History of {name}
  chart: ["{n} change in the last {days} days", "{n} changes in the last {days} days"]
  others: ["and {n} more", "and {n} more"]
  undo: Reversal
  older: Older changes
  empty: No changes
  empty_text: Whatever you, an assistant or another program changes appears here, and can be undone.
  forget: Forget its history
  forget_sure: All earlier versions of “{name}” are erased for good, and its changes can no longer be undone. The file itself stays. Go on?
  damaged: The history is damaged
  damaged_text: Your files are unharmed and can be read, but nothing can be changed for now. Restore Everkeep from a backup, or start a new history.
  reset: Start a new history
  reset_sure: Earlier changes can then no longer be undone. The damaged history is set aside, not deleted. Go on?
deed:
  created: Created {name}
  edited: Edited {name}
  moved: Moved {name}
  discarded: Discarded {name}
  restored: Restored {name}
  removed: Deleted {name}
  made_folder: Created the folder {name}
  rules: Changed the rules for {name}
plan:
  created: Bring back {name}
  edited: Bring back the earlier version of {name}
  moved: Move {name} back
  discarded: Move {name} to the trash
  restored: Take {name} out of the trash
  removed: Delete {name}
  made_folder: Create the folder {name} again
  rules: Bring back the earlier rules for {name}
change:
  title: Change {number}
  undo: Undo
  open: Open
  line: From line {n}
  cut: The change is longer than can be shown here.
  no_diff: No comparison. The file is not text or is too large, or the history does not hold both versions.
restore:
  undo: Undo this change?
  checkpoint: Return to “{name}”?
  losses: ["{n} file was changed since", "{n} files were changed since"]
  losses_text: Going back takes those later edits away too. You can undo that in turn.
  later: Later edits to {name}
  left: Some things cannot be put back
  plan: What will happen
  anyway: Undo all the same
  nothing: Nothing to do
checkpoints:
  title: Checkpoints
  lead: A checkpoint remembers how a folder is now, so that you can return to it after a big tidy-up.
  new: New checkpoint
  example: Before the tidy-up
  remove_sure: You can then no longer return to “{name}”. Your files stay as they are. Remove it?

trash:
  title: Trash
  lead: Discarded files from every folder. Restoring puts a file back where it was.
  restore: Restore
  left: ["{n} day left", "{n} days left"]
  due: Goes today
  kept: Kept
  empty: The trash is empty
  empty_text: Files that you or your assistants discard wait here.
  off: Files can be discarded only where a trash is switched on. You can do that under Vault policies.

feeds:
  title: Feeds and webhooks
  lead: New articles from RSS and Atom feeds become notes in your vault.
  add: Add a feed
  url: Address of the feed
  name: Name (optional)
  every: Look for new articles every
  minutes: ["{n} minute", "{n} minutes"]
  hours: ["{n} hour", "{n} hours"]
  folder_help: If you leave it empty, the notes go to a folder in “feeds”.
  tags: Tags for its notes
  tags_help: Separate them with commas.
  follow: Follow
  checked: ["Checked: {when} · {n} new note", "Checked: {when} · {n} new notes"]
  unchecked: Not checked yet
  fetch: Check now
  remove_sure: Stop following “{name}”? Its notes stay.
  none: You follow no feed yet.

webhooks:
  title: Webhooks
  lead: Tell another program when files change. It learns their names.
  add: Add a webhook
  url: Address to call
  url_help: One on your home network must be listed in the option web_private_hosts.
  when: Call it when a file is
  created: Created
  updated: Edited
  moved: Moved
  deleted: Deleted
  tags: Only for notes with these tags
  tried: "Last call: {when}"
  untried: Not called yet
  paused: It is paused until a test succeeds.
  retry: "Next try: {when}."
  test: Send a test
  rotate: New secret
  rotate_sure: The old secret stays valid for one more day. Make a new one?
  remove_sure: Remove the webhook “{name}”?
  none: There is no webhook yet.
  secret: The secret of {name}
  secret_text: With it the receiver can check that a message is from Everkeep, by the Standard Webhooks scheme. Copy it now. It is shown only once.

status:
  title: Status
  backup: Is your vault in your backup?
  backup_text: Home Assistant's backup holds your files only if the folder “{folder}” is ticked, and never those on a network drive. The add-on's own backup holds just the history and the connections.
  backup_own: Your files are in {vault}. The history and the connections are in {state}. Back up both.
  search: Search
  current: Up to date
  indexed: ["{n} file is indexed.", "{n} files are indexed."]
  reading: "Reading your files: {done} of {n}."
  ocr: ["{n} scan is waiting for text recognition.", "{n} scans are waiting for text recognition."]
  ocr_problem: Text recognition cannot run
  disk: Disk use
  files: Your files
  history: History
  cache: Search index
  free: "{free} of {total} free on the vault's disk"
  version: Version
  folder: Vault
  history_limit: ["{n} day, up to {size}", "{n} days, up to {size}"]
  languages: Languages of scans
  sign_out: Sign out everywhere
  problems: ["{n} file could not be read in full", "{n} files could not be read in full"]
  unreadable: Unreadable
  partly: Partly read

done:
  policy_saved: The rules for “{folder}” are saved, and apply from now on.
  policy_cleared: “{folder}” has no rules of its own any more.
  confirmed_empty: The vault is in use again.
  approved: Approved. The assistant's sign-in page goes on by itself.
  denied: The request was denied.
  client_saved: The access of {name} is saved.
  revoked: "{name} has no access any more."
  readmitted: "{name} is allowed again."
  folder_made: The folder “{name}” was created.
  discarded: “{name}” is in the trash.
  restored: “{name}” is back.
  restored_as: Its old name was taken, so the file is back as “{name}”.
  undone: Undone. This is what was put back.
  returned: The checkpoint is restored. This is what was put back.
  partly_undone: Not everything could be put back. This is what was.
  nothing_to_undo: Everything is already as it was then.
  checkpoint_made: The checkpoint “{name}” was created.
  checkpoint_removed: The checkpoint “{name}” was removed.
  forgotten: The history of “{name}” is erased.
  forgotten_but_there: The history of “{name}” is erased. The file itself is still in the vault or its trash.
  history_reset: A new history has begun.
  fetched: “{name}” is up to date.
  feed_removed: You no longer follow “{name}”.
  tested: “{name}” accepted the test.
  webhook_removed: The webhook “{name}” was removed.

problem:
  title: That did not work
  closed: This page is for the vault's owner
  home: To the start page
  failed: Everkeep could not do that.
  fault: Something went wrong inside Everkeep. Its log has the details.
  lost: Everkeep did not answer. Reload the page and check whether your change was made.
  no_page: There is no such page.
  too_long: That form is too long. Nothing was changed.
  stale_form: This page is out of date. Nothing was changed. Reload it and try again.
  link_needed: Run “everkeep ui” on the machine that serves the vault, and open the link that it prints.
  link_spent: This link was used already, or has expired. Run “everkeep ui” for a new one.
  no_user: Home Assistant did not say who you are (the user id is empty). Open Everkeep from the sidebar while you are logged in. The add-on's option ui_users lists the ids that are let in.
  other_user: Your user id is {user}. To let you in, an administrator enters it in the add-on's option ui_users, along with their own, and restarts the add-on.
  not_a_number: Enter a whole number. Nothing was changed.
  no_mode: Choose what assistants may do here.
  bad_trash: The trash needs one plain folder name that no other program uses, such as .vault-trash.
  bad_days: Enter a number of days from 1 to {n}.
  policy_changed: These rules were changed elsewhere after you opened this page. Nothing was saved. Reload it to see them.
  shown_once: An address is shown only once. If you did not copy it, choose the assistant on the Connect page and press “New address”.
  no_client: This access does not exist any more.
  bad_name: That is not a usable name. Nothing was changed.
  in_trash: Nothing can be added to a trash folder. Choose another folder.
  not_in_trash: This file is not in the trash any more.
  broken_link: The link leads to “{name}”, and the vault has no such file.
  no_checkpoint: This checkpoint does not exist any more.
  plan_changed: The files have changed again since you opened this page. Nothing was restored. Reload it to see what would happen now.
  upload_too_large: A file can have up to {size}. Copy a larger one into the vault's folder yourself.
  upload_broken: The upload broke off, and nothing was saved. Reload the page and try again.
  disk_full: The disk is too full for this file. Nothing was saved. Free some space and try again.
  no_actions: Tick at least one kind of change.
  foreign_host: These pages do not answer under this host name. If it is yours, add it to the setting allowed_hosts.

# By the name of the error's class.
error:
  NotFoundError: This file or folder is not there any more. It may have been moved or discarded.
  ExistsError: Something with this name is there already. Nothing was changed.
  NotAFolderError: That is a file, and a folder is needed here. Nothing was changed.
  IsAFolderError: That is a folder, and a file is needed here. Nothing was changed.
  TooLargeError: It is larger than the option max_text_bytes allows. You can download it.
  ChangedMeanwhileError: Another program changed the file just now. Nothing was changed. Try again.
  UnavailableError: The folder is missing or empty, as when its drive is not connected. See Vault policies.
  NotTextError: It is neither text nor a document that Everkeep knows. You can download it.
  ProtectedNameError: Names that start with a dot, and node_modules, belong to other programs. Nothing was changed. Choose another name.
  UnportableNameError: A name cannot hold a colon or a backslash, or end in a dot or a space. Nothing was changed. Choose another name.
  NoTrashError: This folder has no trash. You can switch one on under Vault policies.
  BadNameError: Use up to 40 letters, digits and spaces for the name. A few names, such as “owner” and “main”, are taken.
  NameTakenError: An assistant with this name is connected already. Choose another name.
  SignInGoneError: This request has expired or was answered already. Start it again in the assistant.
  BusyError: Everkeep is busy with another change. Nothing was changed. Try again in a moment.
  UnknownChangeError: The history has no such change.
  ExpiredChangeError: This change is older than the history reaches back.
  CheckpointError: A checkpoint needs a name of up to 100 characters that no other one has. There is room for 1,000.
  NotKeptError: The history does not hold the earlier version. Of other programs' changes it keeps only notes up to 1 MB, and of an emptied trash nothing. Look in a backup.
  BadUrlError: That is not a web address. It should start with https://.

# Sentences of the services, word for word as their code has them. They are recognised by this wording.
said:
  # Refused requests
  wrong_address: The secret address was wrong, incomplete or revoked.
  wrong_token: The Bearer token was wrong, incomplete or revoked.
  no_token: A request to /mcp had no Bearer token.
  too_many: '"{name}" sent too many requests.'
  too_much: '"{name}" sent more than max_text_bytes allows.'
  host: A request named a host that is neither public_url's nor in allowed_hosts.
  origin: A request came from a web page that is not in allowed_hosts.
  wrong_code: A wrong or expired code was typed into the consent page.
  wrong_grant: An OAuth code or refresh token was wrong or revoked.
  wrong_sign_in: An OAuth sign-in had a wrong client id, return address or challenge.
  wrong_return: A program wanted sign-ins sent to an address that is not allowed.
  allow_return: If it is your own, add its host to allowed_hosts.
  no_public_url: OAuth needs to know the address that clients use.
  set_public_url: Set public_url.
  other_address: A program asked for another address.
  enter_address: Enter {address} in it.
  expired: The sign-in of "{name}" has expired.
  revoked: The refresh token was revoked.
  connect_again: Connect the assistant again.
  # Unreadable files
  password: The document is password-protected.
  drop_password: Save a copy without the password to have it read.
  damaged: The document is damaged or incomplete ({detail}).
  copy_again: Copy it again, or open it and save it anew.
  too_large: The document is too large to read ({detail}).
  split: Split it, or save the part that you need.
  unsupported: The document cannot be read ({detail}).
  convert: Save it as PDF or in a current Office format.
  heic: The document is a HEIC photo, which Everkeep cannot decode.
  export_jpeg: Export it as JPEG.
  iphone: An iPhone saves JPEG with Settings > Camera > Formats > Most Compatible.
  past_limit: 'It is too large: {size} bytes, and max_doc_bytes is {limit}.'
  raise_limit: Split it, or raise that.
  stopped: It was stopped after {seconds} s.
  raise_timeout: Split it, or raise extract_timeout_s.
  no_text: No text was found.
  only_pictures: It may hold only pictures or drawings.
  damaged_page: Page {page} is damaged and was not read.
  no_tesseract: Tesseract is not installed.
  install_tesseract: The owner can install it and restart Everkeep.
  # The disk
  disk_full: 'Cannot use {path}: the disk is full.'
  free_space: Free some space and try again.
  denied: 'Cannot use {path}: permission denied.'
  give_access: The owner must give Everkeep's user access.
  read_only: 'Cannot use {path}: the disk is mounted read-only.'
  check_mount: The owner must check the mount.
  unchanged: Nothing was changed.
  # Feeds and webhooks
  no_feed: The address gives no RSS or Atom feed.
  offered_feed: 'The page names this feed: {address}'
  followed: The feed {name} already follows that address.
  answered: '{host} answered {status}.'
  unknown_host: The name {host} was not found.
  unreachable: '{host} cannot be reached.'
  untrusted: The certificate of {host} cannot be trusted, so nothing was sent.
  private: '{host} is not a public web server (IPv4, port 80 or 443), so it was not contacted.'
  allow_private: The owner can allow it by listing "{host}" in web_private_hosts.
  check_address: Check the address.
  check_network: Check the address and the network.
  check_or_wait: Check the address, or try again later.
  later: Try again later.
