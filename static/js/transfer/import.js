import { sendInPieces } from "../pieces.js";

sendInPieces(document.forms.import, async (post) => {
  const { url } = await post(location.pathname);
  return { piecesTo: `${url}piece/`, thenOpen: url };
});
