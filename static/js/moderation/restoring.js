// Waits for a restore to end. Reloading instead would fail while the server starts again.

async function hasEnded() {
  const answer = await fetch(location.href);
  return answer.ok && !(await answer.text()).includes('id="restoring"');
}

while (!(await hasEnded().catch(() => false))) await new Promise((resume) => setTimeout(resume, 1000));
location.reload();
