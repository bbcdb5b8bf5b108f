// The time left, as the server last gave it. The computer's own clock is never read.

const WARN_SECONDS = 300;

export class Countdown {
  #end = null;

  constructor(display, onZero) {
    this.display = display;
    setInterval(() => {
      this.#draw();
      if (this.seconds === 0) onZero();
    }, 250);
  }

  set(seconds) {
    this.#end = seconds === null ? null : performance.now() + seconds * 1000;
    this.#draw();
  }

  get seconds() {
    return this.#end === null ? null : Math.max(0, Math.ceil((this.#end - performance.now()) / 1000));
  }

  #draw() {
    const { display, seconds } = this;
    display.hidden = seconds === null || seconds > 24 * 3600;
    if (display.hidden) return;
    const two = (n) => String(Math.floor(n)).padStart(2, "0");
    const hours = seconds >= 3600 ? `${Math.floor(seconds / 3600)}:` : "";
    display.textContent = `${hours}${two((seconds / 60) % 60)}:${two(seconds % 60)} left`;
    display.classList.toggle("bad", seconds <= WARN_SECONDS);
  }
}
