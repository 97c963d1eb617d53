// Runs first in every bundle, since a schema reads zod's settings when it is made.
import { config } from 'zod/v4/core';

// Zod would generate code for each object that it parses, which costs more than it saves in a session's few calls.
config({ jitless: true });
