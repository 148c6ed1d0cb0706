/** The API's replies, as far as the page reads them. openapi.json describes them in full. */

export type Measure = "temperatura" | "humedad" | "presion" | "viento" | "rafaga";
export type Spread = { min: number; media: number; max: number };

export type Station = {
  estacionId: string;
  nombre: string;
  distrito: string;
  altitud: number | null;
  zona: string;
  demo: boolean;
  retirada: boolean;
};

export type Reading = { ts: string } & {
  [Field in Measure | "direccionViento" | "lluvia" | "lluviaDia"]?: number | null;
};

export type Figures = Record<Measure, Spread | null> & { lecturas: number; lluvia: number | null };
export type DaySummary = Figures & { dia: string };
export type MonthSummary = Figures & { mes: string; dias: number; diasDeLluvia: number };

export type Overview = {
  estacion: Station;
  estado: "activa" | "silenciosa" | "nunca";
  ultimaVez: string | null;
  silenciosaDesde: string | null;
  actual: Reading | null;
  tendenciaPresion: number | null;
  lecturasHoy: number;
  hoy: DaySummary | null;
};

export type Census = { total: number; activas: number; silenciosas: number; nunca: number };

/** With `min` and `max` it stands for several readings, and with `dia` for whole days. */
export type Point = { t: number; v: number; min?: number; max?: number; pico?: boolean; dia?: boolean };
export type Rain = { total: number; barras: { t: number; fin: number; v: number }[] };
export type Rose = { clases: number[]; calma: number; total: number; sectores: number[][] };

export type Series = Record<Measure, (Spread & { puntos: Point[] }) | null> & {
  from: string;
  to: string;
  primera: string | null;
  ultima: string | null;
  lecturas: number;
  fuente: "lecturas" | "resumenes" | "mixta";
  caducadas: boolean;
  paso: number;
  lluvia: Rain | null;
  rosa: Rose | null;
};

export type Climate = {
  records: Record<string, { valor: number; dia: string } | null>;
  meses: MonthSummary[];
};

export type Extremes = Record<
  "calor" | "helada" | "rafaga" | "lluvia",
  {
    umbral: number;
    total: number;
    estaciones: { estacionId: string; nombre: string; dia: string; valor: number }[];
  }
>;

export type Import = {
  importacionId: string;
  archivo: string;
  ts: string;
  lecturas: number;
  from: string;
  to: string;
};

export type Statement = { cql: string; veces: number; filas: number; valores: string[] };

export type Table = {
  tabla: string;
  ttlDias: number | null;
  columnas: { nombre: string; tipo: string; papel: "partition" | "ascending" | "descending" | null }[];
};

export type Refusal = {
  error: string;
  code: string;
  params: { field?: string; min?: number; max?: number; id?: string; day?: string };
};
