// The encodings in which an uploaded file can be read, by the server's names for them.

import { define } from "./catalogue.js";

export const words = define({
  upload: {
    guessed: (encoding) => `This file is not Unicode, so it was read as ${encoding}.`,
    chosen: (encoding) => `It was read as ${encoding}.`,
    sample: (text) => `If “${text}” looks wrong, choose the file's own encoding.`,
    encoding: "Encoding",
    reread: "Read it again",
  },

  encodings: {
    cp1252: "Western European (Windows-1252)",
    cp1250: "Central European (Windows-1250)",
    cp1251: "Cyrillic (Windows-1251)",
    cp1253: "Greek (Windows-1253)",
    cp1254: "Turkish (Windows-1254)",
    cp1257: "Baltic (Windows-1257)",
    cp1255: "Hebrew (Windows-1255)",
    cp1256: "Arabic (Windows-1256)",
    gb18030: "Simplified Chinese (GB 18030)",
    cp950: "Traditional Chinese (Big5)",
    cp932: "Japanese (Shift JIS)",
    cp949: "Korean (Windows-949)",
    "utf-8": "Unicode (UTF-8)",
  },
});
