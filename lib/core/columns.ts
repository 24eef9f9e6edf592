/** Aligned columns. Numbers are set flush right. */
export function columns(rows: readonly (readonly (string | number)[])[]): string {
  const widths = rows[0].map((_, column) =>
    rows.reduce((width, row) => Math.max(width, String(row[column]).length), 0),
  );
  const numeric = widths.map((_, column) => rows.some((row) => typeof row[column] === 'number'));
  return rows
    .map((row) => row.map((cell, column) => String(cell)[numeric[column] ? 'padStart' : 'padEnd'](widths[column])))
    .map((cells) => cells.join('  ').trimEnd())
    .join('\n');
}
