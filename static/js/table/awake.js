// Keeps a screen from going to sleep.

// A wake lock needs https, which a home network lacks. Chromium also stays awake for a live video, however small.
function playTinyVideo() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
  const video = Object.assign(document.createElement("video"), { className: "awake", muted: true, playsInline: true });
  const paint = () => canvas.getContext("2d").fillRect(0, 0, 2, 2);
  paint();
  video.srcObject = canvas.captureStream();
  video.ariaHidden = "true";
  document.body.append(video);
  setInterval(paint, 1000);
  return () => video.play();
}

export function keepAwake() {
  const hold = navigator.wakeLock ? () => navigator.wakeLock.request("screen") : playTinyVideo();
  const renew = () => document.hidden || hold().catch(() => {});
  document.addEventListener("visibilitychange", renew);
  document.addEventListener("fullscreenchange", renew);
  renew();
}
