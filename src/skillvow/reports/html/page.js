// Which view is shown: the overview, or the skill that the address names.

const narrow = matchMedia("(max-width: 900px)");
let overviewPlace = { top: 0, focus: null };
// The steps whose `hashchange` has not come yet. A held key makes several.
let pendingSteps = 0;

function selectedId() {
  const written = location.hash.slice(1);
  try {
    return decodeURIComponent(written);
  } catch {
    return written;
  }
}

function select(id) {
  location.hash = hashOf(id);
}

function showOverview() {
  scrollTo(0, overviewPlace.top);
  const { focus } = overviewPlace;
  if (focus) (byId("overview").contains(focus) ? focus : tabStop())?.focus({ preventScroll: true });
}

function showView(event) {
  const id = selectedId();
  const isStep = Boolean(event) && pendingSteps > 0;
  if (isStep) pendingSteps -= 1;
  if (event && id && byId("detail").hidden) overviewPlace = { top: scrollY, focus: document.activeElement };
  [byId("overview").hidden, byId("detail").hidden] = [Boolean(id), !id];
  document.body.classList.toggle("selected", Boolean(id));
  document.title = dotted(id, data.name, "skillvow report").join("");
  markSelected(id);
  if (!id) return event && showOverview();
  byId("detail").replaceChildren(el("div", {}, el("a", { class: "back", href: "#" }, "← All faults and skills"), detail(id)));
  scrollTo(0, 0);
  if (!isStep) byId("detail").querySelector("h2").focus({ preventScroll: true });
}

// Beside the panel, an arrow key selects too. All the steps share one entry of the history, so that Back undoes them at once.
function step(event) {
  const row = rowAfterKey(event);
  if (row === undefined || event.altKey) return;
  event.preventDefault();
  if (!row) return;
  moveTabStop(row);
  row.focus();
  if (narrow.matches || row.hash === location.hash) return;
  pendingSteps += 1;
  if (selectedId()) location.replace(row.href);
  else location.assign(row.href);
}

history.scrollRestoration = "manual";
byId("name").textContent = data.name;
byId("written").textContent = `skillvow report · ${date(data.written)}`;
const parts = { totals, faults: faultsCard, debts: debtsCard, notes: notesCard, standings: standingsKey };
for (const [id, build] of Object.entries(parts)) filled(byId(id), {}, [build()]);
filled(byId("show"), {}, Object.keys(VIEWS).map((name) => el("option", {}, name)));
for (const control of ["filter", "show"]) byId(control).addEventListener("input", filter);
byId("rows").addEventListener("keydown", step);
byId("rows").addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && showView());
byId("detail").addEventListener("keydown", (event) => event.key === "Escape" && (narrow.matches ? select("") : tabStop()?.focus()));
byId("to-list").addEventListener("click", () => {
  byId("list").scrollIntoView();
  byId("show").focus({ preventScroll: true });
});
addEventListener("hashchange", showView);
filter();
showView();
