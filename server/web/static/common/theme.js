// Light or dark: as the system has it, unless the user has chosen the other.

const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (system.matches ? "dark" : "light");
const root = document.documentElement;

export function toggleTheme() {
  const theme = root.dataset.theme === "dark" ? "light" : "dark";
  root.dataset.theme = theme;
  if (theme === systemTheme()) localStorage.removeItem("theme");
  else localStorage.setItem("theme", theme);
}

function applyTheme() {
  root.dataset.theme = localStorage.getItem("theme") ?? systemTheme();
}

system.addEventListener("change", applyTheme);
applyTheme();
