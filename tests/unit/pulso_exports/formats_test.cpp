#include "unit/pulso_exports/samples.h"

// Invented values under the headers that each service or program writes.
namespace pulso::exports {
namespace {

void expect_first(const Export& file, std::string_view time, const Values& values) {
  EXPECT_EQ(times(file)[0], time);
  EXPECT_EQ(readings(file)[0].values, values);
  EXPECT_THAT(lines(file.skipped), IsEmpty());
  EXPECT_THAT(lines(file.dropped), IsEmpty());
}

TEST(Formats, Pulso) {
  expect_first(read("ts,temperatura,humedad,presion,viento,rafaga,direccion_viento,lluvia,lluvia_dia\n"
                    "2024-03-01T22:00:00.000-05:00,18.125,70,950.5,12,20,180,0.2,1.4\n"),
               "2024-03-02 03:00", {18.125, 70, 950.5, 12, 20, 180, 0.2, 1.4});
}

TEST(Formats, Senamhi) {
  const Export file = read(encoded(
      "Estación : JORGE BASADRE\nDepartamento :,TACNA,Provincia :,TACNA,Distrito :,TACNA\n"
      "Tipo :,EMA - Meteorológica,Código :,4726\n"
      "AÑO / MES / DÍA,HORA,TEMPERATURA (°C),PRECIPITACIÓN (mm/hora),HUMEDAD (%),DIRECCION DEL VIENTO (°),"
      "VELOCIDAD DEL VIENTO "
      "(m/s)\n2024/03/01,00:00,19.4,0.0,81,200,1.5\n2024/03/01,01:00,S/D,0.0,83,S/D,S/D\n",
      "latin1"));
  expect_first(file, "2024-03-01 05:00", {19.4, 81, kNone, 5.4, kNone, 200, 0});
  EXPECT_THAT(series(file), ElementsAre(19.4, kNone));
}

TEST(Formats, Aemet) {
  expect_first(
      read("\"Salamanca\"\nActualizado: martes, 16 julio 2019 a las 18:42 hora oficial\n\n"
           "\"Fecha y hora oficial\",\"Temperatura (ºC)\",\"Velocidad del viento (km/h)\","
           "\"Dirección del viento\",\"Racha (km/h)\",\"Dirección de racha\",\"Precipitación (mm)\","
           "\"Presión (hPa)\",\"Tendencia (hPa)\",\"Humedad (%)\"\n"
           "\"16/07/2019 "
           "18:00\",\"31.5\",\"9\",\"Noroeste\",\"22\",\"Oeste\",\"0.0\",\"921.3\",\"-1.1\",\"25\"\n",
           {.zone = "Europe/Madrid"}),
      "2019-07-16 16:00", {31.5, 25, 921.3, 9, 22, 315, 0});
}

TEST(Formats, Inmet) {
  expect_first(
      read(
          "REGIAO:;SE\nESTACAO:;SERRA\nLATITUDE:;-22,5\nDATA DE FUNDACAO:;01/01/07\n"
          "Data;Hora UTC;PRECIPITAÇÃO TOTAL, HORÁRIO (mm);PRESSAO ATMOSFERICA AO NIVEL DA ESTACAO, HORARIA "
          "(mB);"
          "PRESSÃO ATMOSFERICA MAX.NA HORA ANT. (AUT) (mB);TEMPERATURA DO PONTO DE ORVALHO (°C);"
          "TEMPERATURA DO AR - BULBO SECO, HORARIA (°C);TEMPERATURA MÁXIMA NA HORA ANT. (AUT) (°C);"
          "UMIDADE REL. MIN. NA HORA ANT. (AUT) (%);UMIDADE RELATIVA DO AR, HORARIA (%);"
          "VENTO, DIREÇÃO HORARIA (gr) (° (gr));VENTO, RAJADA MAXIMA (m/s);VENTO, VELOCIDADE HORARIA (m/s);\n"
          "2024/01/05;0300 UTC;,2;906,4;907;17;22,4;23;70;74;95;-9999;2;\n"),
      "2024-01-05 03:00", {22.4, 74, 906.4, 7.2, kNone, 95, 0.2});
}

TEST(Formats, DwdArchive) {
  expect_first(read("STATIONS_ID;MESS_DATUM;QN_9;TT_TU;RF_TU;eor\n   44;2023010523;  3;  -1.5;  88.0;eor\n"
                    "   44;2023010600;  3;  -999;  90.0;eor\n"),
               "2023-01-05 23:00", {-1.5, 88});
}

TEST(Formats, DwdWithThreeHeaderRows) {
  const Export file = read(
      "surface observations;Parameter description;temperature_at_5_cm_above_ground;"
      "dry_bulb_temperature_at_2_meter_above_ground;precipitation_amount_last_24_hours;relative_humidity\n"
      "09999;Unit;Grad C;Grad C;mm;%\n"
      "Datum;Uhrzeit (UTC);Temperatur (5cm);Temperatur (2m);Niederschlag (letzte 24 Stunden);Relative "
      "Feuchte\n"
      "03.02.21;00:00;-6;-2,5;4;80\n02.02.21;23:00;---;-2,1;---;79\n");
  expect_first(file, "2021-02-02 23:00", {-2.1, 79});
}

TEST(Formats, DavisWeatherLink) {
  expect_first(
      read("\t\tTemp\tHi\tLow\tOut\tDew\tWind\tWind\tWind\tHi\tHi\tWind\t\t\tRain\tIn \tIn\n"
           "Date\tTime\tOut\tTemp\tTemp\tHum\tPt.\tSpeed\tDir\tRun\tSpeed\tDir\tChill\tBar  "
           "\tRain\tRate\tTemp\tHum\n"
           "1/25/24\t12:30 a\t41.0\t42\t40\t80\t35.3\t5\tNNE\t2\t10\tN\t37\t30.000\t0.10\t0.4\t70\t35\n"),
      "2024-01-25 05:30", {5, 80, 1015.917, 8.0467, 16.0934, 22.5, 2.54});
}

TEST(Formats, EcowittCard) {
  expect_first(
      read("Time,Indoor Temperature(℃),Indoor Humidity(%),Outdoor Temperature(℃),Outdoor Humidity(%),"
           "Dew Point(℃),Feels Like(℃),Wind(m/s),Gust(m/s),Wind Direction(°),ABS Pressure(hPa),"
           "REL Pressure(hPa),Hourly Rain(mm),Event Rain(mm),Daily Rain(mm),Weekly Rain(mm)\n"
           "2024/3/5 7:05,22,50,15.5,85,13,15,1,2,90,950,1013,0.6,3,1.2,9\n"
           "2024/3/5 7:10,22,50,15.6,85,13,15,1,2,90,950,1013,0.6,3,1.2,9\n"),
      "2024-03-05 12:05", {15.5, 85, 1013, 3.6, 7.2, 90, kNone, 1.2});
}

TEST(Formats, EcowittWithMergedCells) {
  expect_first(read(",Indoor,,Outdoor,\nTime,Temperature(℉),Humidity(%),Temperature(℉),Humidity(%)\n"
                    "2024-03-05 07:05,70,40,50,85\n"),
               "2024-03-05 12:05", {10, 85});
}

TEST(Formats, WeatherUnderground) {
  expect_first(read("Time,TemperatureF,DewpointF,PressureIn,WindDirection,WindDirectionDegrees,WindSpeedMPH,"
                    "WindSpeedGustMPH,Humidity,dailyrainin,SoftwareType,DateUTC\n"
                    "2016-06-01 00:05:00,68,50,30,East,93,0,10,52,1,x,2016-06-01 07:05:00\n"),
               "2016-06-01 07:05", {20, 52, 1015.917, 0, 16.0934, 93, kNone, 25.4});
  expect_first(
      read("Date,Time,Temperature,Dew Point,Humidity,Wind,Speed,Gust,Pressure,Precip. Rate.,Precip. Accum.\n"
           "2024-06-01,1:04 PM,68.0 °F,50 °F,52 %,WSW,5.0 mph,10.0 mph,30.00 in,0.00 in,1.00 in\n"),
      "2024-06-01 18:04", {20, 52, 1015.917, 8.0467, 16.0934, 247.5, kNone, 25.4});
}

TEST(Formats, Weewx) {
  expect_first(
      read("dateTime,usUnits,interval,altimeter,barometer,inTemp,outTemp,extraTemp1,inHumidity,outHumidity,"
           "windSpeed,windGustDir,windDir,windGust,rainRate,rain\n"
           "1700000040,16,5,1010,1012,21,8.5,3,40,77,10,20,30,15,1,0.02\n"),
      "2023-11-14 22:14", {8.5, 77, 1012, 10, 15, 30, 0.2});
}

TEST(Formats, Weathercloud) {
  expect_first(read(encoded("Date (Asia/Tokyo);Tempin (°C);Temp (°C);Chill (°C);Heat (°C);Humin (%);Hum (%);"
                            "Wspdhi (km/h);Wspdavg (km/h);Wdiravg (°);Bar (hPa);Rain (mm);Rainrate (mm/h);\n"
                            "2022-05-01 09:10:00;24;17.5;17;;40;61;9;4;45;1,006;1.6;0;\n",
                            "UTF-16LE")),
               "2022-05-01 00:10", {17.5, 61, 1006, 4, 9, 45, kNone, 1.6});
}

TEST(Formats, Asos) {
  expect_first(read("#DEBUG: Format Typ    -> comma\n"
                    "station,valid,tmpf,tmpc,dwpf,relh,drct,sknt,p01i,alti,mslp,gust,feel,peak_wind_gust\n"
                    "DSM,2023-01-05 06:54,23.00,-5.00,14.00,68.00,310.00,10.00,T,30.01,1017.20,20.00,11,M\n"),
               "2023-01-05 06:54", {-5, 68, 1017.2, 18.52, 37.04, 310, 0});
}

TEST(Formats, PartsOfTheDateInColumns) {
  expect_first(
      read("Jahr;Monat;Tag;Stunde;Minute;Lufttemperatur in °C;Luftfeuchtigkeit in %\n2024;2;3;4;5;1,5;90\n"),
      "2024-02-03 09:05", {1.5, 90});
}

}  // namespace
}  // namespace pulso::exports
