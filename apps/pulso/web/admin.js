/** Manage: signing in and out, and the way between its screens. */
import { admin, call } from "./api.js";
import { onChange } from "./changes.js";
import { byId } from "./dom.js";
import { guarded, notify } from "./feedback.js";
import { field, formById, onSubmit } from "./forms.js";
import { ApiError } from "./refusals.js";
import { showRoster, startRoster } from "./roster.js";
import { dialog, inDialog, showScreen } from "./screens.js";
import { forgetNewKeys, startSetup } from "./setup.js";
import { startStationForm } from "./station-form.js";
import { say } from "./text.js";

const login = formById("login");

/** @param {string} key */
async function signIn(key) {
  await call("api/admin", { key });
  admin.key = key;
  await showRoster();
  login.reset();
}

function signOut() {
  dialog.close();
  admin.key = "";
  field(formById("reading-form"), "clave").value = "";
  forgetNewKeys();
  notify(say("signedOut"));
}

async function open() {
  try {
    if (admin.key) await signIn(admin.key);
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== "wrong_key") throw error;
  }
  if (!admin.key) showScreen("login");
}

/** The key is also dropped when the server stops taking it. */
function followKey() {
  byId("sign-out").hidden = !admin.key;
  byId("manage").classList.toggle("signed-in", Boolean(admin.key));
  if (!admin.key && dialog.open && login.hidden) showScreen("login");
}

export function startAdmin() {
  startRoster();
  startStationForm(showRoster);
  startSetup();
  onSubmit(login, () => signIn(field(login, "clave").value.trim()));
  byId("manage").addEventListener("click", guarded(open));
  byId("sign-out").addEventListener("click", signOut);
  for (const back of dialog.querySelectorAll(".back")) back.addEventListener("click", inDialog(showRoster));
  byId("close-admin").addEventListener("click", () => dialog.close());
  onChange("view", followKey);
  followKey();
}
