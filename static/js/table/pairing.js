// The TV's code, until a GM enters it. A page that reloaded itself would die with a restart of the site.

async function ask() {
  const response = await fetch(location.href).catch(() => null);
  if (response?.redirected) return location.replace(response.url);
  if (response?.ok) {
    const page = new DOMParser().parseFromString(await response.text().catch(() => ""), "text/html");
    const code = page.querySelector(".code");
    if (code) document.querySelector(".code").textContent = code.textContent;
  }
  setTimeout(ask, 3000);
}

setTimeout(ask, 3000);
