/** Formats that people hand over by mistake, by the bytes that begin them. */
const FORMATS: { name: string; magic: string; offset?: number }[] = [
  { name: 'compressed with gzip: unpack it first', magic: '1f8b' },
  { name: 'compressed with zstd: unpack it first', magic: '28b52ffd' },
  { name: 'compressed with xz: unpack it first', magic: 'fd377a585a00' },
  { name: 'compressed with lz4: unpack it first', magic: '04224d18' },
  { name: 'compressed with bzip2: unpack it first', magic: '314159265359', offset: 4 },
  { name: 'a zip archive: unpack it first', magic: '504b0304' },
  { name: 'a tar archive: unpack it first', magic: '757374617200', offset: 257 },
  { name: 'a tar archive: unpack it first', magic: '7573746172202000', offset: 257 },
  { name: 'encrypted with OpenSSL: decrypt it first', magic: '53616c7465645f5f' },
  { name: 'an SQLite database', magic: '53514c69746520666f726d6174203300' },
  { name: 'a binary journal: export it with journalctl --file', magic: '4c504b5348485248' },
  { name: 'a program', magic: '7f454c46' },
];

/** Completes "the file is …", if its first bytes are those of a well-known format. */
export function foreignFormat(head: Buffer): string | undefined {
  return FORMATS.find(
    ({ magic, offset = 0 }) => head.toString('hex', offset, offset + magic.length / 2) === magic,
  )?.name;
}
