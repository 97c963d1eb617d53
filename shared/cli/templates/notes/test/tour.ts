/** How to start the server, and a successful call of each tool. */
export const tour = () => ({
  calls: [
    ['add_note', { topic: 'garden', text: 'Sow the beans in May.' }],
    ['list_notes', {}],
  ],
});

/** Tools that need more of a client than a plain call. */
export const notToured = ['summarize_notes'];
