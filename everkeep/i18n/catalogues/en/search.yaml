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
