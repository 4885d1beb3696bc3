// The reading position: what the reader is looking at stays still while the page changes.

import { atTheEnd, storyWindow, toTheEnd } from "./dock.js";

function inView(element) {
  const [box, story] = [element.getBoundingClientRect(), storyWindow()];
  return box.bottom > story.top && box.top < story.bottom;
}

// One who is at the story's end stays there, unless that would take what is new off the screen.
export function keepingPosition(change) {
  const following = atTheEnd();
  const shown = [...document.querySelectorAll("#entries > [data-changed], #live > .step")].filter(inView);
  const places = shown.map((element) => [element.id, element.getBoundingClientRect().top]);
  const [firstNew] = change();
  const [id, before] = places.find(([kept]) => document.getElementById(kept)) ?? [];
  if (id) scrollBy(0, document.getElementById(id).getBoundingClientRect().top - before);
  if (!following) return;
  toTheEnd();
  if (firstNew?.getBoundingClientRect().top < storyWindow().top) firstNew.scrollIntoView({ block: "start" });
}
