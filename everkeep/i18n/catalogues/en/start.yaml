start:
  title: Today
  concerns: Needs you
  changes: Changed by assistants
  no_changes: Nothing so far
  no_changes_text: What an assistant writes, moves or discards appears here, and you can undo it.
concern:
  locked: ["{n} folder is locked by damaged rules", "{n} folders are locked by damaged rules"]
  client: “{name}” cannot get into its folder
  feed: The feed “{name}” is failing
  webhook: The webhook “{name}” is failing
  mailbox: The mailbox “{name}” is failing
  lost_folder: “{name}” cannot use its folder
  ocr: Scans are waiting, and text recognition lacks something
  unreadable: ["{n} file cannot be read, so searches miss it", "{n} files cannot be read, so searches miss them"]
  unread:
    history: The history cannot be read
    rules: The folders' rules cannot be read
    clients: The list of assistants cannot be read
    feeds: The list of feeds cannot be read
    webhooks: The list of webhooks cannot be read
    mailboxes: The list of mailboxes cannot be read
steps:
  title: First steps
  hide: Hide
  taken: Done
  introduce:
    title: Say who you are
    text: Every new chat reads AGENTS.md first. Put in your name, your household and how you like to be answered.
    go: Write about yourself
  connect:
    title: Connect an assistant
    text: Three short steps give Claude, ChatGPT or another assistant a memory in this vault.
    go: Connect an assistant
  papers:
    title: Add your papers
    text: Bills, contracts, letters and notes. Scans are read too, and their due dates appear here.
    go: Add papers
agenda:
  title: Due and coming up
  until: until {day}
  overdue: Overdue
  tick: Mark as done
  birthday: Birthday
  anniversary: Anniversary
  assumed: day and month could be swapped
  may_be_copy: may be a copy
  more_overdue: ["{n} more is overdue", "{n} more are overdue"]
  more_coming: ["{n} more is coming up", "{n} more are coming up"]
  left_out: ["{n} more is not listed. An assistant can tell you all.", "{n} more are not listed. An assistant can tell you all."]
  unread: ["{n} file is still to be read, and may add to this.", "{n} files are still to be read, and may add to this."]
  empty: Nothing is due
  empty_text: "Bills, calendar files and birthdays appear here, and so do tasks in your notes, such as “- [ ] Call the plumber by 31 January 2030”."
