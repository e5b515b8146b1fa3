function contentSecurityPolicy(nonce: string): string {
  // The development server evaluates code for its stack traces, and adds styles without the nonce.
  const isDevelopment = process.env.NODE_ENV === 'development';
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${isDevelopment ? " 'unsafe-eval'" : ''}`,
    `style-src 'self' ${isDevelopment ? "'unsafe-inline'" : `'nonce-${nonce}'`}`,
    // MUI renders style attributes, which cannot carry a nonce.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** Without a nonce, as for JSON, the policy allows nothing. */
export function securityHeaders(
  nonce?: string,
): Record<string, string> & { 'content-security-policy': string } {
  return {
    'content-security-policy': nonce
      ? contentSecurityPolicy(nonce)
      : "default-src 'none'; frame-ancestors 'none'",
    'x-frame-options': 'DENY',
    'x-content-type-options': 'nosniff',
    // With `no-referrer`, browsers would send "Origin: null" for the console's own forms.
    'referrer-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
  };
}
