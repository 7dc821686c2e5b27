/** Each is far above real use. Past one, a matrix is refused at once. */
export const LIMITS = {
  fileBytes: 1024 * 1024,
  aliasExpansion: 10_000,
  clients: 10,
  cases: 2_000,
  pathItems: 500,
};
