import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import puppeteer from 'puppeteer-core';

const NAMES = ['firefox-esr', 'firefox'];
const ON_MACOS = '/Applications/Firefox.app/Contents/MacOS/firefox';

/** Firefox's own traffic: updates, telemetry, remote settings, probes and guessed connections. */
const QUIET = {
  'app.normandy.enabled': false,
  'app.update.disabledForTesting': true,
  'browser.newtabpage.enabled': false,
  'browser.region.network.url': '',
  'browser.region.update.enabled': false,
  'browser.safebrowsing.downloads.enabled': false,
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'browser.search.update': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.getAddons.cache.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.http.speculative-parallel-limit': 0,
  'network.prefetch-next': false,
  'toolkit.telemetry.enabled': false,
  // The tests need no name looked up and no proxy, so whatever the list misses goes nowhere.
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
};

function find(): string | undefined {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return [...onPath, ON_MACOS].find(
    (file) => existsSync(file) && spawnSync(file, ['--version']).status === 0,
  );
}

/** The browser in FIREFOX_PATH, else one on this machine, else an empty string. */
export const firefoxPath = () => (process.env.FIREFOX_PATH ??= find() ?? '');

/**
 * Starts an ordinary Firefox, over WebDriver BiDi. Playwright cannot drive one: for every page it
 * sends `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 does not know.
 */
export function launchFirefox(downloads: string) {
  return puppeteer.launch({
    browser: 'firefox',
    executablePath: firefoxPath(),
    defaultViewport: { width: 1280, height: 800 },
    extraPrefsFirefox: {
      ...QUIET,
      'browser.download.folderList': 2,
      'browser.download.dir': downloads,
    },
  });
}
