// Rich text from the clipboard, as the tags that a post understands.

const BLOCKS = "p, div, li, tr, blockquote, h1, h2, h3, h4, h5, h6";

// Google Docs marks emphasis by style alone, and wraps everything in a <b> that is styled as plain.
const EMPHASIS = {
  b: { element: "b, strong", on: /font-weight:\s*(bold|[6-9]00)/, off: /font-weight:\s*(normal|[1-5]00)/ },
  i: { element: "i, em", on: /font-style:\s*italic/, off: /font-style:\s*normal/ },
  u: { element: "u", on: /text-decoration[\w-]*:[^;]*underline/ },
  s: { element: "s, del, strike", on: /text-decoration[\w-]*:[^;]*line-through/ },
};

function tagsOf(element, inherited) {
  const style = element.dataset.style ?? "";
  return Object.keys(EMPHASIS).filter((tag) => {
    const { element: selector, on, off } = EMPHASIS[tag];
    return !off?.test(style) && (inherited.includes(tag) || element.matches(selector) || on.test(style));
  });
}

function marked(node, inherited) {
  if (node.nodeType === Node.TEXT_NODE) {
    const [, before, words, after] = node.data.replace(/\s+/g, " ").match(/^( ?)(.*?)( ?)$/);
    return before + (words && inherited.reduce((text, tag) => `[${tag}]${text}[/${tag}]`, words)) + after;
  }
  if (node.nodeType !== Node.ELEMENT_NODE || node.matches("script, title")) return "";
  if (node.matches("br")) return "\n";
  const text = [...node.childNodes].map((child) => marked(child, tagsOf(node, inherited))).join("");
  return node.matches(BLOCKS) ? `\n\n${text}\n\n` : text;
}

// Empty if there is no emphasis to keep, as the browser's own plain text is then the better one.
export function withEmphasis(html) {
  // The page's content policy forbids styles even in a document that is only parsed.
  const unstyled = html
    .replace(/<style.*?<\/style>/gis, "")
    .replace(/<[^>]*>/g, (tag) => tag.replace(/\sstyle=/gi, " data-style="));
  const text = marked(new DOMParser().parseFromString(unstyled, "text/html").body, [])
    .replace(/\[\/([bius])\]( ?)\[\1\]/g, "$2")
    .replace(/ *\n */g, "\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
  return /\[\/[bius]\]/.test(text) ? text : "";
}
