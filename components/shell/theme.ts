/** Switches between light and dark. The cookie lets the server draw the next page without a flash. */
export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme
    ? dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = dark ? 'light' : 'dark';
  document.cookie = `theme=${dataset.theme}; path=/; max-age=31536000; samesite=lax`;
}
