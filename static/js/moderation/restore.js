import { sendInPieces } from "../pieces.js";

const form = document.forms.restore;
sendInPieces(form, () => ({ piecesTo: form.action, thenOpen: `${form.action}?sent` }));
