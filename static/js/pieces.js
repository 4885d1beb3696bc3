// Sends a form's files in pieces, as one request holds only so much, and a phone may lose one.

const MOST_FILES = 50; // In one request.
const TRIES = 3;

class Refused extends Error {}

async function post(form, url, fields, parts = []) {
  const body = new FormData();
  body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  for (const [name, value] of Object.entries({ in_pieces: 1, ...fields })) body.set(name, value);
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
function* pieces(files, pieceBytes) {
  let piece = { number: 0, offset: 0, parts: [], size: 0 };
  for (const [number, file] of files.entries()) {
    let offset = 0;
    do {
      if (piece.size >= pieceBytes || piece.parts.length === MOST_FILES) {
        yield piece;
        piece = { number, offset, parts: [], size: 0 };
      }
      const blob = file.slice(offset, offset + pieceBytes - piece.size);
      piece.parts.push({ blob, name: file.name });
      piece.size += blob.size;
      offset += blob.size;
    } while (offset < file.size);
  }
  yield piece;
}

async function upload(form, bar, begin) {
  const files = [...form.elements.files.files];
  const total = files.reduce((sum, file) => sum + file.size, 0);
  if (total > Number(form.dataset.mostBytes)) throw new Refused(form.dataset.tooLarge);
  Object.assign(bar, { max: total || 1, value: 0 });
  const { piecesTo, thenOpen } = await begin((url) => post(form, url, {}));
  for (const { number, offset, parts, size } of pieces(files, Number(form.dataset.pieceBytes))) {
    await post(form, piecesTo, { number, offset }, parts);
    bar.value += size;
  }
  await post(form, piecesTo, {}); // A request with no file says that all have been sent.
  location.assign(thenOpen);
}

// `begin` gets a function that posts to an address, and resolves to `{ piecesTo, thenOpen }`.
export function sendInPieces(form, begin) {
  const [button, fault, bar] = ["button", ".error", "progress"].map((selector) => form.querySelector(selector));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    [button.disabled, bar.hidden, fault.textContent] = [true, false, ""];
    try {
      await upload(form, bar, begin);
    } catch (error) {
      fault.textContent = error instanceof Refused ? error.message : form.dataset.failed;
    } finally {
      [button.disabled, bar.hidden] = [false, true];
    }
  });
}
