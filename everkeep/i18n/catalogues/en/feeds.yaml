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
