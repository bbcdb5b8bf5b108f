// Waits for the invigilator to approve this device.
import { ask, pause } from "./server.js";

const attempt = document.querySelector("[data-approval]").dataset.approval;
for (let status = 403; status === 403; ) {
  await pause(3000);
  ({ status } = await ask(`${attempt}pulse/`).catch(() => ({ status })));
}
location.assign(attempt);
