export const tour = () => ({
  calls: [
    [
      'sequentialthinking',
      { thought: 'First.', thoughtNumber: 1, totalThoughts: 2, nextThoughtNeeded: true },
    ],
    [
      'sequentialthinking',
      { thought: 'Second.', thoughtNumber: 2, totalThoughts: 2, nextThoughtNeeded: false },
    ],
  ],
});
