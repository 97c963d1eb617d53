import type { Scene, SceneRequest } from '../scene.ts';
import type { Fact } from '../snapshot.ts';

/** Where the page gets its graph: the server by way of the host, or a snapshot inside the page. */
export interface Memory {
  scene(request: SceneRequest): Promise<Scene>;
  facts(name: string): Promise<{ facts: Fact[]; isPartial: boolean }>;
  /** Missing where the memory is read-only. */
  deleteFact?: ((name: string, text: string) => Promise<void>) | undefined;
}
