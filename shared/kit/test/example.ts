import { connectInProcess } from '../src/testing/index.ts';

/** Serves the given tools, resources and prompts to a real client. */
export function serve(offers, options = {}, dependenciesFor = () => ({})) {
  const definition = {
    name: 'example',
    title: 'Example',
    version: '1.0.0',
    instructions: '',
    tools: [],
    ...offers,
  };
  return connectInProcess(definition, dependenciesFor, options);
}

export const about = {
  title: 'Example',
  description: 'An example.',
  annotations: { readOnlyHint: true, openWorldHint: false },
};

export const aboutResource = (name) => ({ name, title: name, description: name });
