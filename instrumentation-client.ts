import { config } from 'zod/v4/core';

// Runs in the browser before any schema is made. Zod would otherwise try eval, which the security policy reports.
config({ jitless: true });
