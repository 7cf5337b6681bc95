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
