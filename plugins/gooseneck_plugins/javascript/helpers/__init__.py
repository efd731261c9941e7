"""The helper functions that need Python. `lib/step.js` lists them all."""
