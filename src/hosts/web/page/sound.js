// Plays what the engine mixes, as buffers queued end to end. A worklet would need HTTPS.

/** How many seconds are kept queued, at least and at most. The more, the later a sound is heard. */
const LEAST_LEAD = 0.08;
const MOST_LEAD = 0.3;
/** How much of the lead is given back for each second played. */
const RECOVERY = 0.005;
/** The queue always ends in a fade of this length, which more sound cancels. So a stall is a gap, and not a click. */
const FADE = 0.005;

export class Sound {
  /**
   * @param {() => void} onStart Called whenever sound can be heard again.
   * @param {AbortSignal} signal
   */
  constructor(onStart, signal) {
    this.onStart = onStart;
    /** @type {{ context: AudioContext, volume: GainNode } | undefined} */
    this.output = undefined;
    this.lead = LEAST_LEAD;
    /** The sample at which the queue ends, or 0 before it has begun. */
    this.end = 0;
    // Browsers differ in which of these counts as a gesture.
    for (const type of ["keydown", "pointerdown", "pointerup", "touchend"]) {
      addEventListener(type, () => this.allow(), { signal });
    }
    signal.addEventListener("abort", () => this.output?.context.close());
  }

  allow() {
    if (!this.output) {
      const context = new AudioContext();
      this.output = { context, volume: new GainNode(context) };
      this.output.volume.connect(context.destination);
    }
    this.resume();
  }

  pause() {
    this.output?.context.suspend();
  }

  resume() {
    // A game without sound is still a game.
    if (this.output?.context.state !== "running") this.output?.context.resume().catch(() => {});
  }

  /** @param {(rate: number, frames: number) => Float32Array} mix Gives left and right in turn. */
  topUp(mix) {
    if (this.output?.context.state !== "running") {
      this.end = 0;
      return;
    }
    const { context, volume } = this.output;
    const rate = context.sampleRate;
    // The device takes its samples a block at a time, so anything sooner may be too late.
    const soonest = Math.ceil((context.currentTime + (context.baseLatency || 0.01)) * rate);
    const hasRunDry = this.end - FADE * rate < soonest;
    if (this.end === 0) this.onStart();
    else if (hasRunDry) this.lead = Math.min(this.lead * 1.5, MOST_LEAD);

    const start = Math.max(this.end, soonest);
    const frames = Math.ceil(soonest + this.lead * rate - start);
    if (frames < 2 * FADE * rate) return;
    const source = new AudioBufferSourceNode(context, { buffer: bufferOf(mix(rate, frames), rate) });
    source.connect(volume);
    source.start(start / rate);
    this.end = start + frames;
    this.lead = Math.max(this.lead - (RECOVERY * frames) / rate, LEAST_LEAD);

    const { gain } = volume;
    if (hasRunDry) gain.setValueAtTime(0, start / rate).linearRampToValueAtTime(1, start / rate + FADE);
    else gain.cancelScheduledValues(start / rate - FADE / 2);
    gain.setValueAtTime(1, this.end / rate - FADE).linearRampToValueAtTime(0, this.end / rate);
  }
}

/**
 * @param {Float32Array} samples
 * @param {number} sampleRate
 */
function bufferOf(samples, sampleRate) {
  const buffer = new AudioBuffer({ numberOfChannels: 2, length: samples.length / 2, sampleRate });
  for (const side of [0, 1]) {
    const channel = buffer.getChannelData(side);
    for (let frame = 0; frame < channel.length; frame++) channel[frame] = samples[frame * 2 + side];
  }
  return buffer;
}
