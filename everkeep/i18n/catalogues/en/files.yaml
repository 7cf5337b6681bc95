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
