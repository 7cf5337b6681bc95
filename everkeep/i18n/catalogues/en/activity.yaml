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
