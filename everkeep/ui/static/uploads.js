// Uploads, one file after another. A name that is taken waits for the owner's word while the others go on.
const panel = document.getElementById("uploads");
const picker = panel.querySelector("input");
const { address, token, ...say } = panel.dataset;
let queue = Promise.resolve();
let running = 0;

function idOf(name) {
  const bytes = String.fromCharCode(...new TextEncoder().encode(name));
  return btoa(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

// Only XMLHttpRequest reports how much of a body has gone out.
function post(url, body, onProgress) {
  return new Promise((resolve) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open("POST", url);
    request.setRequestHeader("X-Everkeep-Script", "1");
    request.setRequestHeader("X-Form-Token", token);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.upload.onprogress = onProgress;
    request.onloadend = () => resolve(request.response ?? { error: say.broken });
    request.send(body);
  });
}

async function refreshListing() {
  const response = await fetch(location.href, { headers: { "X-Everkeep-Script": "1" } });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.getElementById("listing").replaceWith(page.getElementById("listing"));
}

function enqueue(job) {
  running += 1;
  queue = queue.then(job).then(() => --running || refreshListing().catch(() => {}));
}

function add(file, name) {
  const row = panel.querySelector("template").content.firstElementChild.cloneNode(true);
  const [label, note, bar, buttons] = ["bdi", "small", "progress", ".buttons"].map((part) => row.querySelector(part));
  const url = `${address}/${idOf(name)}`;
  const report = ({ error, detail = "" }, good) => {
    note.textContent = error ? `${error} ${detail}` : good;
    note.className = error ? "failed" : "";
  };
  const send = async (clash) => {
    bar.hidden = false;
    note.textContent = "";
    const answer = await post(`${url}?size=${file.size}&clash=${clash}`, file, (sent) => (bar.value = sent.loaded / (file.size || 1)));
    bar.hidden = true;
    if (answer.name) label.textContent = name.replace(/[^/]*$/, () => answer.name);
    report(answer, say.done);
  };
  buttons.onclick = ({ target: { value } }) => {
    if (!value) return;
    buttons.hidden = true;
    if (value === "skip") report({}, say.skipped);
    else enqueue(() => send(value));
  };
  label.textContent = name;
  panel.querySelector("ul").append(row);
  panel.hidden = false;
  enqueue(async () => {
    const answer = await post(`${url}/check?size=${file.size}`);
    if (!answer.error && !answer.is_taken) return send("");
    buttons.hidden = !answer.is_taken;
    report(answer, say.taken);
  });
}

// A dropped folder comes with what it holds, but for what belongs to other programs, such as .DS_Store and .git.
async function addEntry(entry) {
  if (entry.isFile) return entry.file((file) => add(file, entry.fullPath.slice(1)));
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((resolve) => reader.readEntries(resolve))).length; ) {
    for (const child of batch) if (!/^\.|^node_modules$/.test(child.name)) await addEntry(child);
  }
}

document.getElementById("pick").onclick = () => picker.click();
picker.onchange = () => {
  for (const file of picker.files) add(file, file.name);
  picker.value = "";
};
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  for (const item of event.dataTransfer.items) {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) addEntry(entry);
    else if (file) add(file, file.name);
  }
});
addEventListener("beforeunload", (event) => running && event.preventDefault());
