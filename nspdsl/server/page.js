const field = (id) => document.getElementById(id);
let latest = 0;

// `use` gets the reply's text, unless a later request has been made.
async function post(path, body, doing, use) {
  const turn = ++latest;
  const say = (text, hasFailed = false) => {
    field("status").textContent = text;
    field("status").classList.toggle("failed", hasFailed);
  };
  field("report").replaceChildren();
  say(doing);
  try {
    const headers = { Accept: "text/html" };
    if (field("token").value) headers.Authorization = `Bearer ${field("token").value}`;
    const reply = await fetch(path, { method: "POST", body, headers });
    const text = await reply.text();
    if (turn !== latest) return;
    if (!reply.ok) return say(`Error: ${reply.status === 500 ? "the server failed" : JSON.parse(text).error}.`, true);
    say("");
    use(text);
  } catch {
    if (turn === latest) say("Error: the server can't be reached.", true);
  }
}

function onSubmit(task, doing, row) {
  field(task).addEventListener("submit", (event) => {
    event.preventDefault();
    post(task, JSON.stringify(row()), doing, (html) => {
      // The server has escaped every text in it.
      field("report").innerHTML = html;
      field("report").scrollIntoView({ block: "nearest" });
    });
  });
}

onSubmit("ask", "Answering…", () => ({ passage: field("source").value, question: field("question").value }));
onSubmit("verify", "Checking…", () => ({ premise: field("source").value, hypothesis: field("text").value }));
field("inputs").addEventListener("submit", (event) => event.preventDefault());

function readFile() {
  const [file] = field("file").files;
  if (!file) return;
  post(`read?name=${encodeURIComponent(file.name)}&encoding=${field("encoding").value}`, file, "Reading…", (json) => {
    field("source").value = JSON.parse(json).text;
  });
}

field("file").addEventListener("change", readFile);
field("encoding").addEventListener("change", readFile);
