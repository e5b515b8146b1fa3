// Loaded into the console under test: a signal makes it collect its garbage and report its memory.
process.on('SIGUSR2', () => {
  const resident = process.memoryUsage.rss();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  const peak = process.resourceUsage().maxRSS * 1024;
  console.log(`memory ${JSON.stringify({ retained: heapUsed + external, resident, peak })}`);
});
