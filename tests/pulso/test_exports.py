"""Invented values under the headers that loggers and weather services write, read unaided."""

import re

import pytest
from harness.programs import SHARED, run

MEASURES = [
    "temperatura",
    "humedad",
    "presion",
    "viento",
    "rafaga",
    "direccion_viento",
    "lluvia",
    "lluvia_dia",
]


def dry_run(path, zone="America/Lima"):
    done = run("pulso", "import", path, "--station", "A", "--zone", zone, "--dry-run")
    assert done.returncode == 0, done.stderr
    return done


def readings(done):
    """Each as its time in UTC and its values, in the order of MEASURES."""
    found = []
    for line in re.findall(r"^A  (.*)", done.stdout, re.MULTILINE):
        values = dict(re.findall(r"  ([a-z_]+) (-?[\d.]+)", line))
        found.append((line[:16], *(float(values[name]) if name in values else None for name in MEASURES)))
    return found


@pytest.fixture
def read(tmp_path):
    def read(text, zone="America/Lima"):
        (tmp_path / "export.txt").write_text(text)
        return dry_run(tmp_path / "export.txt", zone)

    return read


_ = None
SENAMHI = (
    "AÑO / MES / DÍA,HORA,TEMPERATURA (°C),PRECIPITACIÓN (mm/hora),HUMEDAD (%)\n2023/02/10,05:00,8.5,2.6,97\n"
)
DAVIS = """\
                  Temp     Hi   Out    Dew  Wind  Wind    Hi    Hi                Rain    In     In
  Date    Time     Out   Temp   Hum    Pt. Speed   Dir Speed   Dir   Bar    Rain  Rate   Temp   Hum
----------------------------------------------------------------------------------------------------
23/05/22   1:30p  20.0   20.4    50    9.3   {}    SE   {}   ESE  1012.5  0.40   0.0   24.0    41
"""
METEOSTAT = "time,temp,dwpt,rhum,prcp,wdir,wspd,wpgt,pres\n"
NETATMO = (
    'Name;Long;Lat;ModuleName;ModuleType\nHome;7;50;One;{}\nTimestamp;"Timezone : Europe/Berlin";{}\n'
    '1676005200;"2023/02/10 06:00:00";{}\n'
)
# The station's zone, the file, and its first reading.
LAYOUTS = {
    "senamhi": (
        "America/Lima",
        "Estación : UNO\nLatitud :,15°2'1'',Longitud :,70°1'2'',Altitud :,3800 msnm.\nTipo :,EMA,Código :,7\n"
        + SENAMHI,
        ("2023-02-10T10:00", 8.5, 97, _, _, _, _, 2.6, _),
    ),
    "senamhi with shifted titles": (
        "America/Lima",
        ",Estación:UNO\n,Departamento:PUNO,Provincia:PUNO,Distrito:ACORA\n,Tipo:EMA,-Hidrológica,Código:7\n"
        + SENAMHI,
        ("2023-02-10T10:00", 8.5, 97, _, _, _, _, 2.6, _),
    ),
    "campbell": (
        "America/Lima",
        "TOA5,Hill,CR6,9,CR6.Std.11,CPU:hill.CR6,77,Hourly\n"
        "TIMESTAMP,RECORD,PTemp_C,AirTC,AirTC_Avg,WS_ms_S_WVT,WindDir_D1_WVT,WindDir_SD1_WVT,BP_kPa,Rain_mm_Tot\n"
        "TS,RN,Deg C,Deg C,Deg C,meters/second,Deg,Deg,kPa,mm\n,,Smp,Smp,Avg,WVc,WVc,WVc,Smp,Tot\n"
        "2023-02-10 05:00:00,4,30,9,8.5,5,200,12,95.5,0.2\n",
        ("2023-02-10T10:00", 8.5, _, 955, 18, _, 200, 0.2, _),
    ),
    "hobo": (
        "America/Lima",
        '"Plot Title: Orchard"\n"#","Date Time, GMT+02:00","Temp, °F (LGR S/N: 7, SEN S/N: 8, LBL: water)",'
        '"Temp, °F (LGR S/N: 7, SEN S/N: 9, LBL: North)","Wind Direction, ø (LGR S/N: 7, SEN S/N: 6)"\n'
        "1,02/20/23 01:00:00 PM,40,50,90\n",
        ("2023-02-20T11:00", 10, _, _, _, _, 90, _, _),
    ),
    "davis in km/h": (
        "UTC",
        DAVIS.format("4.8", "9.7"),
        ("2022-05-23T13:30", 20, 50, 1012.5, 4.8, 9.7, 135, 0.4, _),
    ),
    "davis in m/s": (
        "UTC",
        DAVIS.format("1.3", "2.7"),
        ("2022-05-23T13:30", 20, 50, 1012.5, 4.7, 9.7, 135, 0.4, _),
    ),
    "weatherlink.com": (
        "UTC",
        "Garden\n,Barometer,Vantage Pro2 Plus with UV & Solar,Vantage Pro2 Plus with UV & Solar\n"
        "Date & Time,Barometer - mb,Temp - °C,Prevailing Wind Direction\n5/23/22 1:30 PM,1001,20,SW\n",
        ("2022-05-23T13:30", 20, _, 1001, _, _, 225, _, _),
    ),
    "dry bulb": (
        "UTC",
        "Date,Time,Wet-bulb (C),Dry-bulb (C),RHum (%)\n2023-02-10,05:00,7,8.5,80\n",
        ("2023-02-10T05:00", 8.5, 80, _, _, _, _, _, _),
    ),
    "canada, in standard time and tens of degrees": (
        "America/Toronto",
        "Date/Time (LST),Temp (°C),Temp Flag,Wind Dir (10s deg),Stn Press (kPa)\n"
        "2023-07-10 05:00,18,,27,100.1\n",
        ("2023-07-10T10:00", 18, _, 1001, _, _, 270, _, _),
    ),
    "knmi, in tenths": (
        "Europe/Amsterdam",
        "# STN,YYYYMMDD,   HH,   DD,   FF,   FX,    T,   RH,    P,    U\n#\n"
        "  999,20230210,   24,  990,   50,  100,   35,   -1,10132,   88\n",
        ("2023-02-11T00:00", 3.5, 88, 1013.2, 18, 36, _, 0, _),
    ),
    "a buoy": (
        "America/Lima",
        "#YY  MM DD hh mm WDIR WSPD GST    PRES  ATMP  WTMP\n"
        "#yr  mo dy hr mn degT m/s  m/s     hPa  degC  degC\n"
        "2023 02 10 05 50 120  5.0 99.0  1011.0  21.5  23.0\n",
        ("2023-02-10T05:50", 21.5, _, 1011, 18, _, 120, _, _),
    ),
    "australia": (
        "Australia/Perth",
        "[data]\nlocal_date_time_full[80],aifstime_utc[80],air_temp,rain_trace[80],wind_dir[80]\n"
        '"20230210130000","20230210050000",31,"1.4","SW"\n[$]\n',
        ("2023-02-10T05:00", 31, _, _, _, _, 225, _, 1.4),
    ),
    "france": (
        "Europe/Paris",
        "NUM_POSTE;ALTI;AAAAMMJJHH;RR1;FF;QFF;DD;T;U;PMER\n1;94;2023021005;0.6;5;1;40;3.5;90;1020\n",
        ("2023-02-10T05:00", 3.5, 90, 1020, 18, _, 40, 0.6, _),
    ),
    "argentina, aligned and with a name of two words": (
        "UTC",
        "FECHA     HORA  TEMP   PNM    DD    FF     NOMBRE\n"
        "20022023     5  14.2  1020.1   90   13     VILLA NUEVA\n",
        ("2023-02-20T05:00", 14.2, _, 1020.1, 13, _, 90, _, _),
    ),
    "a title that is no legend": (
        "America/Lima",
        "Date: 11 July 2023 08:00 UTC\nDate,Temp (C)\n2023-07-10 05:00,14\n",
        ("2023-07-10T10:00", 14, _, _, _, _, _, _, _),
    ),
    "a legend": (
        "America/New_York",
        "date: - Date and Time (utc)\ntemp: - Air Temperature (C)\nmws: - Mean Wind Speed (knot)\n\n"
        "date,temp,mws\n10-jul-2023 05:00,14,10\n",
        ("2023-07-10T05:00", 14, _, _, 18.5, _, _, _, _),
    ),
    "a zone below its name": (
        "Europe/Vilnius",
        "latitude,longitude,utc_offset_seconds,timezone\n54.7,25.2,0,GMT\n\n"
        "time,temperature_2m (°C)\n2023-07-10T05:00,14\n",
        ("2023-07-10T05:00", 14, _, _, _, _, _, _, _),
    ),
    "knmi, whose tenths look like marks of missing values": (
        "UTC",
        "# STN,YYYYMMDD,HH,T,P,U\n999,20230210,5,-99,9999,88\n",
        ("2023-02-10T05:00", -9.9, 88, 999.9, _, _, _, _, _),
    ),
    "australia, by the minute": (
        "Australia/Sydney",
        "hd,Station Number,Year Month Day Hour Minutes in YYYY,MM,DD,HH24,MI format in Local standard time,"
        "Precipitation since last (AWS) observation in mm,Air Temperature in degrees Celsius,"
        "Quality of air temperature,Air temperature (1-minute maximum) in degrees Celsius,"
        "Relative humidity in percentage %,Wind (1 minute) speed in km/h,"
        "Wind (1 minute) direction in degrees true,Speed of maximum windgust in last 10 minutes in km/h,#\n"
        "hd, 99001,2023,02,10,12,05, 0.2, 31.0,Y,31.2,40,  9,120, 15,#\n",
        ("2023-02-10T02:05", 31, 40, _, 9, 15, 120, 0.2, _),
    ),
    "meteoswiss": (
        "Europe/Zurich",
        "station_abbr;reference_timestamp;tre200s0;tre005s0;ure200s0;prestas0;pp0qffs0;fkl010z1;fkl010z0;"
        "dkl010z0;rre150z0\nAAA;10.02.2023 05:10;3.5;1;90;960;1020;10;5;40;0.1\n",
        ("2023-02-10T05:10", 3.5, 90, 1020, 18, 36, 40, 0.1, _),
    ),
    "meteoswiss by the hour, with no pressure at sea level": (
        "Europe/Zurich",
        "station_abbr;reference_timestamp;tre200h0;prestah0;pp0qffh0\nAAA;10.02.2023 05:00;-12;660;\n",
        ("2023-02-10T05:00", -12, _, 660, _, _, _, _, _),
    ),
    "meteostat": (
        "UTC",
        METEOSTAT + "2023-02-10 05:00:00,10,0,50,0.5,90,10,20,1010\n",
        ("2023-02-10T05:00", 10, 50, 1010, 10, 20, 90, 0.5, _),
    ),
    "meteostat, imperial": (
        "UTC",
        METEOSTAT + "2023-02-10 05:00:00,50,32,50,0.02,90,10,20,1010\n",
        ("2023-02-10T05:00", 10, 50, 1010, 16.1, 32.2, 90, 0.5, _),
    ),
    "nsrdb": (
        "America/Denver",
        "Source,Location ID,Time Zone,Temperature Units,Wind Speed\nNSRDB,1,-7,c,m/s\n"
        "Year,Month,Day,Hour,Minute,DHI,Wind Speed,Precipitable Water,Temperature,Pressure\n"
        "2023,7,10,5,30,0,5,1.2,14,800\n",
        ("2023-07-10T12:30", 14, _, 800, 18, _, _, _, _),
    ),
    "pvgis": (
        "Europe/Rome",
        "Elevation (m): 90.0\nmonth,year\n1,2010\n2,2015\ntime(UTC),T2m,RH,G(h),WS10m,WD10m,SP\n"
        "20100110:0500,3.5,90,0.0,5,40,100100\n",
        ("2010-01-10T05:00", 3.5, 90, 1001, 18, _, 40, _, _),
    ),
    "rp5": (
        "Europe/Madrid",
        "# Encoding: UTF-8\nLocal time in Hill;T;Po;P;Pa;U;DD;Ff;ff10\n"
        "20.02.2023 06:00;3.5;740;750;-0.4;90;Wind blowing from the west-southwest;5;10;\n",
        ("2023-02-20T05:00", 3.5, 90, 999.9, 18, 36, 247.5, _, _),
    ),
    "visual crossing, whose rows name several stations": (
        "UTC",
        "name,datetime,temp,dew,humidity,precip,precipprob,windspeed,stations\n"
        'Hill,2023-02-10T05:00:00,50,32,50,0.02,100,10,"A,B"\nHill,2023-02-10T06:00:00,50,32,50,0,0,10,A\n',
        ("2023-02-10T05:00", 10, 50, _, 16.1, _, _, 0.5, _),
    ),
    "netatmo, indoors": (
        "Europe/Berlin",
        NETATMO.format("Indoor", "Temperature;Humidity;CO2;Pressure", "22;45;900;1010"),
        ("2023-02-10T05:00", _, _, 1010, _, _, _, _, _),
    ),
    "netatmo, outdoors": (
        "Europe/Berlin",
        NETATMO.format("Outdoor", "Temperature;Humidity;sum_rain", "3.5;90;0.2"),
        ("2023-02-10T05:00", 3.5, 90, _, _, _, _, 0.2, _),
    ),
    "pulso's own": (
        "UTC",
        f"estacion_id,ts,{','.join(MEASURES)},lluvia_caida\nA,2023-02-10T00:00:00-05:00,20,50,1010,5,9,90,,3,1\n",
        ("2023-02-10T05:00", 20, 50, 1010, 5, 9, 90, _, 3),
    ),
    "wind beside kelvins": (
        "UTC",
        "Time,Temp,Wspeed\n2023-02-10 05:00,283.15,5\n",
        ("2023-02-10T05:00", 10, _, _, 18, _, _, _, _),
    ),
    "a place whose name is a zone's": (
        "UTC",
        "Station: Key West; time zone: EST\nDate,Temp (C)\n2023-02-10 05:00,24\n",
        ("2023-02-10T10:00", 24, _, _, _, _, _, _, _),
    ),
    "brackets are no minus": (
        "UTC",
        "Date,Temp (C),Humidity\n2023-02-10 05:00,(12.5),80\n",
        ("2023-02-10T05:00", _, 80, _, _, _, _, _, _),
    ),
    "days of the year": (
        "UTC",
        "Year,DOY,Hour,Temp (C)\n2024,60,1330,14\n",
        ("2024-02-29T13:30", 14, _, _, _, _, _, _, _),
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(read, name):
    zone, text, first = LAYOUTS[name]
    assert readings(read(text, zone))[0] == first


@pytest.mark.parametrize(
    ("reports", "millimetres"),
    [
        ({"10:12": 0.4, "10:31": 0.8, "10:53": 1}, [10.2, 10.2, 5.1]),
        ({"09:53": 0.1, "09:58": 0.2, "10:53": 0.5, "11:53": 0.5}, [2.5, 5.1, 7.6, 12.7]),
        ({"10:45": 0.1, "10:50": 0.2, "10:51": 0.2, "10:55": 0.3}, [2.5, 2.5, 0, 7.6]),
    ],
)
def test_an_airports_rain_runs_from_one_routine_report_to_the_next(read, reports, millimetres):
    rows = "".join(f"AAA,2023-06-01 {clock},70,{inches}\n" for clock, inches in reports.items())
    assert [reading[7] for reading in readings(read("station,valid,tmpf,p01i\n" + rows))] == millimetres


@pytest.mark.parametrize(
    ("names", "cells", "warning"),
    [
        ("Humidity,Reading", "50,20", "no temperature was read; name its column with --temperature-column"),
        ("Humidity,Sonde (°C)", "50,20", "--temperature-column 3"),
        ("Humidity,Temp (°C)", "50,NA", 'column 3 "Temp (°C)" has no value'),
        ("Temp (°C),Mast wind (m/s)", "20,3", "--wind-column 3"),
        ("Temp (°C),Pluviograph (mm)", "20,3", "--rain-column 3"),
    ],
)
def test_weather_that_is_left_out_is_pointed_out(read, names, cells, warning):
    warnings = re.findall("Warning: .*", read(f"Time,{names}\n2023-06-01 10:00,{cells}\n").stderr)
    assert len(warnings) == 1 and warning in warnings[0]


def test_a_total_that_is_never_reset_is_no_days_rain(read):
    done = read("Time,Month Rain (mm),Total Rain (mm)\n2023-06-01 10:00,3,400\n2023-06-01 10:30,4.5,401.5\n")
    assert [reading[7:] for reading in readings(done)] == [(0, _), (1.5, _)]


def test_a_total_that_drops_out_for_a_row_is_no_storm(read):
    rows = "".join(f"2023-06-01 1{hour}:00,3,{total}\n" for hour, total in enumerate([90, 0, 90.5]))
    done = read("Time,Month Rain (mm),Total Rain (mm)\n" + rows)
    assert [reading[7] for reading in readings(done)] == [0, 0, 0.5]


def test_rain_in_whole_tenths_is_not_taken_for_inches(tmp_path):
    rows = "".join(f"2023-06-01 1{hour}:00,70,{rain}\n" for hour, rain in enumerate([2.1, 0.4, 3, 1.2, 0.7]))
    (tmp_path / "export.csv").write_text("time,temp,prcp\n" + rows)
    done = run("pulso", "import", tmp_path / "export.csv", "--station", "A", "--zone", "UTC", "--dry-run")
    assert done.returncode != 0 and "--rain-unit" in done.stderr


def test_a_file_that_is_read_whole_gets_no_warning(read):
    printed = read("Time,Temp (°C),Dew point (°C),Indoor humidity\n2023-06-01 10:00,20,10,40\n").stderr
    assert "Warning" not in printed and 'not read: column 3 "Dew point (°C)", column 4' in printed


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "second"),
    [
        ("senamhi-rain.csv", ("2024-03-01T06:00", 14.6, 92, _, 1.8, _, 170, 1.2, _)),
        ("senamhi-shifted-titles.csv", ("2024-03-01T06:00", 14.6, 92, _, 1.8, _, 170, 1.2, _)),
        ("toa5-sixth-column.dat", ("2024-03-01T06:00", 14.6, 92, 1001, 10.8, _, 170, _, _)),
        ("toa5-airtc.dat", ("2024-03-01T06:00", 14.6, 92, 1001, 10.8, _, 170, _, _)),
        ("dry-bulb.csv", ("2024-03-01T07:00", 14.6, 92, 1001, 10.8, _, _, _, _)),
        ("hobo.csv", ("2024-03-15T06:00", 14.6, 92, _, _, _, _, _, _)),
        ("davis-downld02.txt", ("2024-03-15T07:00", 14.6, 92, 1001, 0, _, _, 0.2, _)),
    ],
)
def test_reported_files(name, second):
    assert readings(dry_run(SHARED / "faults/weather" / name))[1] == second
