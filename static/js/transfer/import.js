// Sends an import's files in pieces, as one request holds only so much, and a phone may lose one.

const MOST_FILES = 50; // In one request.
const TRIES = 3;
const form = document.forms.import;
const { pieceBytes, mostBytes, tooLarge, failed } = form.dataset;
const bar = form.querySelector("progress");

class Refused extends Error {}

async function send(url, fields, parts = []) {
  const body = new FormData();
  body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  for (const { blob, name } of parts) body.append("files", blob, name);
  for (let attempt = 1; ; attempt++) {
    try {
      const answer = await (await fetch(url, { method: "POST", body })).json();
      if (answer.fault) throw new Refused(answer.fault);
      return answer;
    } catch (error) {
      if (error instanceof Refused || attempt === TRIES) throw error;
      await new Promise((resume) => setTimeout(resume, 2000 * attempt));
    }
  }
}

// Only a piece's first part can begin in the middle of a file.
function* pieces(files) {
  let piece = { number: 0, offset: 0, parts: [], size: 0 };
  for (const [number, file] of files.entries()) {
    let offset = 0;
    do {
      if (piece.size >= Number(pieceBytes) || piece.parts.length === MOST_FILES) {
        yield piece;
        piece = { number, offset, parts: [], size: 0 };
      }
      const blob = file.slice(offset, offset + Number(pieceBytes) - piece.size);
      piece.parts.push({ blob, name: file.name });
      piece.size += blob.size;
      offset += blob.size;
    } while (offset < file.size);
  }
  yield piece;
}

async function upload(files) {
  const total = files.reduce((sum, file) => sum + file.size, 0);
  if (total > Number(mostBytes)) throw new Refused(tooLarge);
  Object.assign(bar, { max: total || 1, value: 0 });
  const { url } = await send(location.pathname, { in_pieces: 1 });
  for (const { number, offset, parts, size } of pieces(files)) {
    await send(`${url}piece/`, { number, offset }, parts);
    bar.value += size;
  }
  await send(`${url}piece/`, {});
  location.assign(url);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [button, fault] = ["button", ".error"].map((selector) => form.querySelector(selector));
  [button.disabled, bar.hidden, fault.textContent] = [true, false, ""];
  try {
    await upload([...form.elements.files.files]);
  } catch (error) {
    fault.textContent = error instanceof Refused ? error.message : failed;
  } finally {
    [button.disabled, bar.hidden] = [false, true];
  }
});
