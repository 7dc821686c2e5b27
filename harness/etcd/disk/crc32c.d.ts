// The package's own types cover only its main module, which has the same functions.
declare module 'crc-32/crc32c.js' {
  import * as crc32 from 'crc-32';
  export default crc32;
}
