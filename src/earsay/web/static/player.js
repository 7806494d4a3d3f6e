// Load sounds ahead and play them. Decoding resamples them to the device's own rate.

import { download } from "./server.js";

const context = new AudioContext();
const loading = new Map();
let source = null;

// Without this, an iPhone's silent switch mutes the test.
if (navigator.audioSession) navigator.audioSession.type = "playback";

// Browsers allow sound only once a gesture has called this.
export const wake = () => context.resume();
export const isAwake = () => context.state === "running";

export function load(address) {
  if (!loading.has(address)) {
    const sound = download(address).then((bytes) => context.decodeAudioData(bytes));
    sound.catch(() => loading.delete(address));
    loading.set(address, sound);
  }
  return loading.get(address);
}

export function keepOnly(addresses) {
  for (const address of loading.keys()) if (!addresses.includes(address)) loading.delete(address);
  for (const address of addresses) load(address);
}

export function stop() {
  source?.stop();
  source = null;
}

// Resolve to whether the sound played to its end.
export function play(buffer, delay) {
  const own = new AudioBufferSourceNode(context, { buffer });
  source = own;
  own.connect(context.destination);
  own.start(context.currentTime + delay);
  return new Promise((ended) => own.addEventListener("ended", () => ended(source === own)));
}
